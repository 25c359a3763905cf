// The names of what builds, installs and test runs make again.
import { words } from './tables.js';

const setOf = (text: string): ReadonlySet<string> => new Set(words(text));

/** Nobody keeps work in a folder with one of these names. */
const TOOL_FOLDERS = setOf(`node_modules bower_components jspm_packages .pnpm-store __pycache__ __pypackages__ .venv
  .pytest_cache .mypy_cache .ruff_cache .tox .nox .eggs .hypothesis htmlcov .next .nuxt .svelte-kit .astro .angular
  .docusaurus .turbo .nx .parcel-cache .vite .swc .sass-cache .nyc_output .cache .gradle .dart_tool .stack-work
  dist-newstyle .zig-cache zig-cache zig-out CMakeFiles DerivedData .expo .serverless .aws-sam cdk.out
  playwright-report storybook-static`);

/** These hold output in most projects, and source in some. */
const OUTPUT_FOLDERS = setOf(`dist build _build .build out .output target bin obj coverage vendor deps Pods venv
  .terraform generated gen __generated__ _site site public lib esm cjs es pkg release Debug Release cache
  test-results`);

/** Those of them that need no `.gitignore` to say so, if they sit beside a project's manifest. */
const USUAL_OUTPUT_FOLDERS = setOf('dist build _build .build target obj coverage .terraform _site');

export const MANIFESTS =
  words(`package.json Cargo.toml pyproject.toml setup.py go.mod pom.xml build.gradle build.gradle.kts
  Makefile CMakeLists.txt mix.exs Package.swift conf.py main.tf`);

const TOOL_FILES = setOf(`.DS_Store Thumbs.db .coverage coverage.xml coverage.out lcov.info .eslintcache CMakeCache.txt
  package-lock.json yarn.lock pnpm-lock.yaml bun.lock bun.lockb Cargo.lock poetry.lock uv.lock Gemfile.lock
  composer.lock go.sum next-env.d.ts nohup.out a.out`);

export const isToolFolder = (name: string): boolean => TOOL_FOLDERS.has(name) || /\.(egg-info|dSYM)$/.test(name);

export const isOutputFolder = (name: string): boolean =>
  OUTPUT_FOLDERS.has(name) || /^(cmake-build|build|dist|\.?venv)[-_.\d]/.test(name);

export const isUsualOutputFolder = (name: string): boolean => USUAL_OUTPUT_FOLDERS.has(name);

export const isToolFile = (name: string): boolean =>
  TOOL_FILES.has(name) || /\.(py[co]|o|class|tsbuildinfo|gc(da|no)|pid|log|(js|css|ts)\.map)$/.test(name);

/** Of the output folders, those that hold other people's code or a tool's report. */
const DEPENDENCY_FOLDERS = setOf('vendor deps Pods venv env .terraform coverage test-results');

export const isDependencyFolder = (name: string): boolean => DEPENDENCY_FOLDERS.has(name) || /^\.?venv/.test(name);

/** Tools leave one of these in folders that they own. */
export const TOOL_MARKERS = ['CACHEDIR.TAG', 'pyvenv.cfg', 'CMakeCache.txt'];

/** What compilers and bundlers write. It is output only inside an output folder. */
export const isOutputFile = (name: string): boolean =>
  /\.([cm]?js|d\.[cm]?ts|map|css|html|wasm|[adjw]ar|apk|aab|dex|a|d|so|dylib|dll|exe|pdb|obj|rlib|rmeta|beam|whl|woff2?)$/.test(
    name,
  );

/** Keys, trained weights and documents: no build makes these again, wherever they lie. */
export const isHandMade = (name: string): boolean =>
  /(?<!debug)\.(keystore|jks|p12|pfx|safetensors|pt|pth|ckpt|gguf|h5|keras|psd|xcf|blend|kra|sketch|docx|xlsx|pptx|od[tsp])$/i.test(
    name,
  );

/** A database's file, or the journal beside it. */
export const isDatabaseFile = (path: string): boolean => /\.(db|sqlite3?|duckdb)([-.](wal|shm|journal))?$/i.test(path);
