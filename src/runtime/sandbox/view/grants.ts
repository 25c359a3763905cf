// The credentials that a policy can grant one by one.

import type { Environment } from '../../../base/environment.js';
import { profiles } from '../../../core/model/agents/index.js';
import type { Credential } from '../../../core/model/policy.js';

interface Grant {
  /** Below the home folder. */
  readonly files?: readonly string[];
  sockets?(env: Environment): readonly (string | undefined)[];
  /** Command lines that are likely to fail without it. */
  readonly neededBy?: RegExp;
}

const SSH = /^(ssh|scp|sftp|ssh-add)( |$)/;

export const GRANTS: Readonly<Record<Credential, Grant>> = {
  'ssh-agent': { sockets: (env) => [env.SSH_AUTH_SOCK], neededBy: SSH },
  'ssh-keys': { files: ['.ssh'], neededBy: SSH },
  git: {
    files: ['.git-credentials', '.config/git/credentials', '.netrc'],
    neededBy: /^git[- ]credential-store /,
  },
  gh: { files: ['.config/gh/hosts.yml', '.config/gh'], neededBy: /^gh / },
  gpg: {
    files: ['.gnupg'],
    sockets: ({ HOME, XDG_RUNTIME_DIR }) => [`${HOME}/.gnupg/S.gpg-agent`, `${XDG_RUNTIME_DIR}/gnupg/S.gpg-agent`],
    neededBy: /^gpg2? /,
  },
  npm: {
    files: ['.npmrc', '.yarnrc.yml'],
    neededBy: /^(npm|pnpm|yarn|bun) (i|install|ci|add|update|view|publish|whoami)( |$)/,
  },
  pypi: { files: ['.pypirc'], neededBy: /^twine / },
  cargo: { files: ['.cargo/credentials', '.cargo/credentials.toml'], neededBy: /^cargo (publish|owner|yank)/ },
  aws: { files: ['.aws'], neededBy: /^aws / },
  gcloud: { files: ['.config/gcloud'], neededBy: /^(gcloud|gsutil) / },
  azure: { files: ['.azure'], neededBy: /^az / },
  kube: { files: ['.kube/config'], neededBy: /^(kubectl|helm) / },
  docker: {
    files: ['.docker/config.json'],
    sockets: ({ DOCKER_HOST, XDG_RUNTIME_DIR }) => [
      DOCKER_HOST?.match(/^unix:\/\/(.+)/)?.[1],
      '/var/run/docker.sock',
      `${XDG_RUNTIME_DIR}/docker.sock`,
    ],
    neededBy: /^docker /,
  },
  ...Object.fromEntries(profiles.map(({ name, login }) => [name, { files: [login] }])),
};

export const filesOf = (grant: Credential, home: string): string[] =>
  (GRANTS[grant]?.files ?? []).map((file) => `${home}/${file}`);

export const socketsOf = (grant: Credential, env: Environment): string[] =>
  (GRANTS[grant]?.sockets?.(env) ?? []).filter((path): path is string => path?.startsWith('/') ?? false);
