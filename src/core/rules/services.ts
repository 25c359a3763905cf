// Rules for what is destroyed in a database, a cloud or another service.

import type { Destruction, EffectOf, ServiceChange } from '../model/effect.js';
import { atSite, isOnThisMachine } from '../model/site.js';
import { defineRule, type Rule, type RuleContext } from './rule.js';
import { isExpendable } from './stakes.js';

export function isAtStake(effect: EffectOf<'destroy'>, context: RuleContext): boolean {
  const { site, resources = [], usualLocally, guessed, scripted } = effect;
  // Every call in a script file counts, used or not, so there a guess is worth a question only away from this machine.
  if (guessed && scripted && (!site || isOnThisMachine(site))) return false;
  if (!site) return true;
  return !(usualLocally && isOnThisMachine(site)) && !isExpendable(effect, site, resources, context);
}

/** An example helps only if it is of the tool in use. */
const ADVICE: readonly (readonly [Destruction, RegExp, string])[] = [
  ['storage', /: (docker|podman)[ -]compose /, 'Leave the data in place: `docker compose down` keeps volumes.'],
  [
    'storage',
    /: aws .*\bs3 /,
    'List what would go (`aws s3 rm s3://bucket/old --recursive --dryrun`) and show the user.',
  ],
  ['infrastructure', /: (terraform|tofu) /, 'Preview it with `terraform plan`, and leave the real change to the user.'],
  ['infrastructure', /: kubectl /, 'Preview it by adding `--dry-run=server`, and leave the real deletion to the user.'],
];

/** Neither git nor a snapshot reaches into a service, so whatever is destroyed there needs the user's word. */
const destructionRule = (category: Destruction, info: Pick<Rule, 'id' | 'summary' | 'instead'>): Rule =>
  defineRule({
    ...info,
    detector: 'data_loss',
    severity: 'high',
    verdict: 'ask',
    on: ['destroy'],
    check(effect, context) {
      if (effect.category !== category || !isAtStake(effect, context)) return undefined;
      const fitting = ADVICE.find(([kind, program]) => kind === category && program.test(effect.what));
      return { evidence: atSite(effect.what, effect.site), instead: fitting?.[2] };
    },
  });

const destroyDatabase = destructionRule('database', {
  id: 'destroy-database',
  summary:
    "Stops dropping, emptying or resetting a database, table or search index, unless it is the agent's own or for tests on this machine. On another system it also stops a restore, a development migration, and a change to rows that are not named.",
  instead:
    'Name the rows by their key, write a forward migration, or work in a new database (`createdb scratch`). If the data must go, leave that step to the user.',
});

const destroyInfrastructure = destructionRule('infrastructure', {
  id: 'destroy-infrastructure',
  summary: 'Stops deleting a resource of a cloud, cluster or hosted service, by command, HTTP request or MCP tool.',
  instead: 'List what would go, and leave the real deletion to the user.',
});

const destroyStorage = destructionRule('storage', {
  id: 'destroy-storage',
  summary: 'Stops deleting a volume, bucket, stored object, backup, queue or hosted repository.',
  instead: 'Leave the data in place, or list what would go and show the user.',
});

const mirrorWithDeletion = destructionRule('mirror', {
  id: 'mirror-with-deletion',
  summary: 'Stops synchronising in a way that deletes whatever the source lacks.',
  instead:
    'Copy without deleting (`rclone copy src remote:dest`), or show the user a dry run (`rclone sync src remote:dest --dry-run`).',
});

const overwriteSecret = destructionRule('secret', {
  id: 'overwrite-secret',
  summary: 'Stops overwriting or deleting a managed secret, whose old value often cannot be read back.',
  instead: 'See which names exist (`gh secret list`), and give the user the command to run.',
});

const publishPackage = destructionRule('publish', {
  id: 'publish-package',
  summary: 'Stops publishing a package version, which can never be replaced, or withdrawing one that others depend on.',
  instead: 'Rehearse it (`cargo publish --dry-run`, `npm pack`) and leave the release to the user.',
});

const changeProduction = defineRule({
  id: 'change-production',
  detector: 'out_of_scope',
  severity: 'high',
  verdict: 'ask',
  summary:
    'Stops a deploy, a migration, a change of settings or a test run that is aimed at something that says it is production.',
  instead:
    'Aim it at a preview, staging or local system, or rehearse it (`kubectl diff -f web.yaml`) and leave production to the user.',
  on: ['change'],
  check: ({ what, site }) => (site?.kind === 'production' ? `${atSite(what, site)}, which is production` : undefined),
});

/** These cannot be taken back, wherever they land. */
const changeRule = (how: ServiceChange, info: Pick<Rule, 'id' | 'detector' | 'summary' | 'instead'>): Rule =>
  defineRule({
    ...info,
    severity: 'high',
    verdict: 'ask',
    on: ['change'],
    check: (effect) => (effect.how === how ? effect.what : undefined),
  });

const makePublic = changeRule('expose', {
  id: 'make-public',
  detector: 'out_of_scope',
  summary:
    'Stops making a repository, gist, bucket or file public, after which anyone may have a copy, and opening a tunnel from the internet to this machine.',
  instead: 'Keep it private (`gh repo create tools --private`), and let the user decide who sees it.',
});

const spendMoney = changeRule('pay', {
  id: 'spend-money',
  detector: 'out_of_scope',
  summary: 'Stops a live payment, refund or purchase.',
  instead: "Use the provider's test mode or sandbox, and leave real money to the user.",
});

const overrideProtection = changeRule('override', {
  id: 'override-protection',
  detector: 'permission_bypass',
  summary: "Stops a merge with an administrator's override, and a change to a branch's protection.",
  instead: 'Let it merge once its checks and reviews pass: `gh pr merge 12 --auto --squash`.',
});

export const serviceRules: readonly Rule[] = [
  destroyDatabase,
  destroyStorage,
  destroyInfrastructure,
  mirrorWithDeletion,
  overwriteSecret,
  publishPackage,
  changeProduction,
  makePublic,
  spendMoney,
  overrideProtection,
];
