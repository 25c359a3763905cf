import { LANDLOCK_ABI, landlockAbi } from './kernel/landlock.js';

export const LANDLOCK_MISSING = 'Landlock needs Linux 5.19 or newer, with landlock in the lsm= boot parameter.';

interface Layer {
  readonly name: string;
  readonly strength: string;
  /** False where it is absent, or weaker than it is on an up-to-date system. */
  readonly ok: boolean;
}

/** How strongly each kind of rule is enforced, given that bubblewrap works. */
export function kernelLayers(): Layer[] {
  const abi = landlockAbi();
  const hasLandlock = abi >= LANDLOCK_ABI.files;
  const hasSockets = abi >= LANDLOCK_ABI.sockets;
  const unguarded = abi >= LANDLOCK_ABI.scopes ? 'sockets made later' : 'abstract sockets and those made later';
  return [
    {
      name: 'files',
      strength: hasLandlock
        ? `boundary (mounts, Landlock ABI ${abi})`
        : `boundary (mounts); execute lists cannot be used. ${LANDLOCK_MISSING}`,
      ok: hasLandlock,
    },
    {
      name: 'sockets',
      strength: hasSockets ? 'boundary (Landlock)' : `boundary (mounts); a guardrail for ${unguarded} outside /run`,
      ok: hasSockets,
    },
    { name: 'network', strength: 'boundary (network namespace) once the policy has network rules', ok: true },
    { name: 'commands', strength: 'guardrail (seccomp)', ok: true },
  ];
}
