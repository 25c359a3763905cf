import { isOnThisMachine } from '../../../model/site.js';
import type { ProgramTable } from '../../program.js';
import { machineAt, siteOf } from '../../sites/index.js';
import { change, noteCopyInto, outline } from './changes.js';
import { destroys, type Handler, reveals, service } from './service.js';

/** A controller puts these back, or they have run their course. */
const DISPOSABLE = /^(po|pods?|jobs?)(\/|$)/;
const STORAGE = /(^|,)(pvc?|persistentvolume(claim)?s?|volumesnapshots?)([,/]|$)/;
const SECRETS = /(^|,)secrets?([,/]|$)/;

const remove: Handler = (call, command, after) => {
  const named = after.filter(({ doubtful }) => !doubtful).map(({ text }) => text);
  const kinds = named[0]?.includes('/') ? named : named.slice(0, 1);
  const isRoutine = kinds.length > 0 && kinds.every((kind) => DISPOSABLE.test(kind));
  if (isRoutine && !command.has('all', 'A', 'all-namespaces', 'force'))
    return call.emit(change('configure', outline(call, command), siteOf(call)));
  const any = (pattern: RegExp): boolean => kinds.some((kind) => pattern.test(kind));
  destroys(any(STORAGE) ? 'storage' : any(SECRETS) ? 'secret' : 'infrastructure')(call, command, after);
};

const get: Handler = (call, command, after) => {
  const formats = [...command.values('o', 'output', 'template'), ...call.args.filter((arg) => /^-o\w/.test(arg))];
  const showsData = formats.some((format) => /^(-o)?(yaml|json)$|\.data/.test(format));
  if (showsData && after.some(({ text }) => SECRETS.test(text))) reveals(call, command, after);
};

const exec: Handler = (call, command, after) => {
  const [pod, ...inline] = after.filter(({ doubtful }) => !doubtful).map(({ text }) => text);
  const argv = command.rest.length > 0 ? command.rest : inline;
  // A pod of a cluster on this machine is a container like any other.
  const mounts = isOnThisMachine(siteOf(call)) ? {} : undefined;
  if (argv.length > 0) call.run(argv, { remote: machineAt(call, pod ?? after.at(-1)?.text ?? 'a pod'), mounts });
};

const kubectl = service('infrastructure', {
  special: { delete: remove, get, cp: noteCopyInto, 'exec|run|debug|rsh': exec },
  infrastructure: 'drain, adm drain, replace --force, apply --prune',
  reveals: 'config view --raw, create token, whoami --show-token|-t',
  harmless: 'config, krew, logs, label, annotate, taint, auth, rollout, scale, top, port-forward, patch, apply',
  depth: 2,
});

const cluster = service('infrastructure', { infrastructure: 'reset', harmless: 'image, cache, addons' });

export const kubernetes: ProgramTable = {
  'kubectl oc kubecolor': kubectl,
  'microk8s k3s k0s minikube': (call) => {
    if (call.args[0] === 'kubectl') kubectl(call.with(call.args.slice(call.args[1] === '--' ? 2 : 1)));
    else cluster(call);
  },
  helm: service('infrastructure', {
    infrastructure: 'uninstall|un',
    publish: 'push|cm-push',
    depth: 1,
  }),
  'helmfile skaffold tilt devspace kapp kn argo argocd flux istioctl linkerd cilium tkn virtctl': service(
    'infrastructure',
    { infrastructure: 'uninstall, app sync --prune', harmless: 'context' },
  ),
  'kind k3d kops eksctl kubeadm talosctl clusterctl rke rancher': cluster,
};
