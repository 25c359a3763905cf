export interface ResolvedTarget {
  readonly resolved: true;
  /** Absolute, with symlinks followed as the operation would follow them. */
  readonly path: string;
  /** The absolute spelling before symlinks were followed, where it differs. */
  readonly alias?: string;
  /** The absolute glob that produced the path. */
  readonly glob?: string;
}

export interface UnresolvedTarget {
  readonly resolved: false;
  /** As written: `$BUILD_DIR/*`. */
  readonly text: string;
  /** A folder that the target is known to be somewhere below. */
  readonly within?: string;
}

export type Target = ResolvedTarget | UnresolvedTarget;

export interface Endpoint {
  /** In lower case, without brackets; as written when `resolved` is false. */
  readonly host: string;
  readonly port?: number;
  readonly resolved: boolean;
}
