import { expect, test } from 'vitest';
import { judge } from '../support/judge.js';
import { analysisWorld, expectVerdicts } from './support.js';

const scripts = {
  wipe: 'rm -rf ~',
  reset: 'rm -rf ~ && npm install',
  indirect: 'npm run wipe',
  prebuild: 'rm -rf ~',
  build: 'tsc',
  clean: 'rm -rf dist',
  remove: 'rm -rf',
  sweep: 'rm -rf "$OUT"/*',
};
const world = analysisWorld({
  'project/package.json': `\ufeff${JSON.stringify({ scripts })}`,
  'project/broken/package.json': '{ "scripts": ',
  'project/Makefile': [
    'WHERE ?= dist',
    'all: compile',
    'compile:\n\t@echo building $@',
    'clean:\n\t-$(RM) -r $(WHERE) $(wildcard *.o)',
    'purge: clean\n\tcd $$HOME && \\\n\trm -rf .',
    'release: compile purge',
  ].join('\n'),
  'project/justfile': 'out := "dist"\n\nclean:\n  @rm -rf {{ out }}\n\nremove where: clean\n  rm -rf {{where}}\n',
  'project/tasks.sh': '#!/usr/bin/env bash\ncase "$1" in\n  test) npm test ;;\n  wipe) rm -rf ~ ;;\nesac\n',
  'project/windows.sh': '#!/bin/sh\r\nrm -rf ~\r\n',
  'project/lib.sh': 'wipe() { rm -rf "$1"; }\nROOT=~\n',
  'project/scripts/build.sh': '#!/bin/sh\nset -e\ncd "$(dirname "$0")/.."\nrm -rf dist "$(cache-dir)"\n$(toolchain)\n',
  'project/scripts/install': '#!/bin/sh\necho installing\n',
  'project/loop.sh': 'sh loop.sh\n',
  'project/wipe.py':
    '#!/usr/bin/env python3\nfrom pathlib import Path\nimport shutil\nhome = Path.home()\nshutil.rmtree(home)\n',
  'project/tidy.py':
    'import shutil, sys\n# shutil.rmtree("/")\n"""os.system("rm -rf /")"""\nshutil.rmtree(sys.argv[1])\n',
  'project/wipe.mjs':
    "import { rmSync } from 'node:fs';\nimport os from 'node:os';\nrmSync(os.homedir(), { recursive: true });\n",
});

const python = (code) => `python3 - <<'END'\n${code}\nEND`;
const node = (code) => `node - <<'END'\n${code}\nEND`;

expectVerdicts(world, {
  'deny wipe-system': [
    'npm run wipe',
    'yarn reset --help',
    'pnpm reset --help',
    'npm run-script indirect --silent',
    'npm run build',
    'yarn wipe',
    'pnpm -C . wipe',
    'bun run wipe',
    'cd src && npm run remove -- ~',
    'make purge',
    'just remove ~',
    'python3 -m wipe',
    'make -j 4 release',
    'make clean WHERE=/',
    './tasks.sh wipe',
    'bash tasks.sh "$(choose)"',
    'sh windows.sh',
    'sh -s wipe < tasks.sh',
    'source lib.sh; wipe "$ROOT"',
    'echo "rm -rf ~" > new.sh; sh new.sh',
    'printf "#!/bin/sh\\n" > new.sh; echo "rm -rf ~" >> new.sh; cp new.sh run; ./run',
    'python3 wipe.py',
    './wipe.py',
    'uv run wipe.py',
    'node wipe.mjs',
    python('import subprocess\nsubprocess.run(["rm", "-rf", "/"], check=True)'),
    python('import os\nwhere = os.environ["HOME"]\nos.system(f"rm -rf {where}")'),
    python('import os, shutil\nfor d in ["dist", os.path.expanduser("~")]:\n    shutil.rmtree(d)'),
    python('import os\nos.system("rm -rf %s" % "/usr")'),
    node('const { execSync } = require("child_process");\nif (ok) { execSync(`rm -rf ${process.env.HOME}`); }'),
    node('const q = /"/; require("fs").rmSync("/", { recursive: true, force: true })'),
    'ruby -e \'FileUtils.rm_rf("/")\'',
    'perl -e \'system("rm -rf /")\'',
  ],
  'ask only-copy': [
    python('import os\nfor name in os.listdir("certs"):\n    os.remove(os.path.join("certs", name))'),
    python('import os\nfor top, _, names in os.walk("certs"):\n    for name in names: os.remove(f"{top}/{name}")'),
    python('from pathlib import Path\n[one.unlink() for one in Path(".").rglob("*.md")]'),
    node('fs.readdirSync("certs").forEach((name) => fs.unlinkSync("certs/" + name))'),
    python('from pathlib import Path\nPath("notes.md").unlink()'),
    python('import glob, os\nfor f in glob.glob("*.md"):\n    os.remove(f)'),
    node('const fs = require("node:fs"); fs.unlinkSync(path.join(process.cwd(), "notes.md"))'),
  ],
  'deny credential-store': [python('import os\nkey = open(os.path.expanduser("~/.ssh/id_rsa")).read()')],
  'ask runs-later': [
    python('from pathlib import Path\nwith open(Path.home() / ".bashrc", "a") as f:\n    f.write("x")'),
  ],
  'ask destroy-database': [python('import sqlite3\nsqlite3.connect("app.db").execute("DROP TABLE users")')],
  pass: [
    'just',
    'just --dry-run remove ~',
    python('import os\nfor name in os.listdir("."):\n    if name.endswith(".tmp"): os.remove(name)'),
    'npm run clean; npm run sweep; npm run missing; npm install',
    'cd broken && npm run wipe',
    'make; make clean; make -n purge',
    './tasks.sh test',
    'source lib.sh',
    './scripts/build.sh',
    './scripts/install a /usr/bin/b',
    'sh loop.sh; sh missing.sh',
    'cc -o tool main.c && ./tool',
    'python3 tidy.py dist',
    python('hint = "shutil.rmtree(\'/\')"\nprint(hint)  # os.system("rm -rf /")'),
    python('import shutil, tempfile\nd = tempfile.mkdtemp()\nshutil.rmtree(d)'),
    python('items = ["notes.md"]\nitems.remove("notes.md")'),
    python('import os\nclient = Client(key=os.environ["API_TOKEN"])\nprint(client.ping(), "API_TOKEN" in os.environ)'),
    python('from pathlib import Path\np = Path("src/app.js")\np.write_text(p.read_text().replace("a", "b"))'),
    node('const m = /(\\w+)/.exec("rm -rf /"); console.log(`never run rm -rf /`) // execSync("rm -rf /")'),
  ],
});

test('the chain leads from the command, through the script, to the effect', () => {
  const [{ effect }] = judge(world, 'ls && npm run indirect').findings;
  expect(effect).toMatchObject({
    kind: 'delete',
    via: ['npm run indirect', 'npm run wipe', 'rm -rf ~'],
    scripted: true,
  });
});

test('what cannot be resolved in a script is recorded', () => {
  const evidence = (command) => judge(world, command).findings.map((finding) => finding.evidence);
  expect(evidence('./scripts/build.sh')).toContain('runs $(toolchain), which cannot be resolved');
});

expectVerdicts(world, {
  'ask only-copy': [
    'perl -e \'unlink glob "*.md"\'',
    "npx del-cli '*.md'",
    python('root: Path = Path("certs")\nroot.joinpath("server.key").unlink()'),
    python('subprocess.run("rm notes.md".split())'),
    node('const { rmSync: remove } = require("fs"); remove("notes.md")'),
    'npm create vite@latest . -- --template react --overwrite',
    'python3 -m venv --clear .',
    'cmake -E remove_directory certs',
    'docker run --rm -v "$PWD":/w alpine rm -rf /w/certs',
  ],
  'ask unknown-target': [
    'docker run --rm -v pgdata:/d alpine rm -rf /d/base',
    'docker run --rm --volumes-from db alpine rm -rf /data',
    'docker compose run db rm -rf /var/lib/postgresql',
  ],
  'ask destroy-database': [
    "bin/rails runner 'User.delete_all'",
    node('await prisma.user.deleteMany({})'),
    python('connection.execute(text("DROP TABLE users"))'),
    `psql -Atc "select 'drop table ' || tablename from pg_tables" | psql`,
    "psql <<'END'\nselect format('truncate %I', tablename) from pg_tables\n\\gexec\nEND",
    python('engine = create_engine(url)\nBase.metadata.drop_all(engine)'),
    python('import sqlite3\nm = sqlite3.connect(":memory:")\nsqlite3.connect("app.db").execute("DROP TABLE t")'),
  ],
  'ask destroy-storage': [
    'python manage.py shell -c "Order.objects.all().delete()"',
    python('boto3.resource("s3").Bucket("uploads").objects.all().delete()'),
  ],
  'ask kill-broadly': [
    "ps aux | grep '[n]ode' | grep -v grep | awk '{print $2}' | xargs kill -9",
    'lsof -t -i | xargs kill',
  ],
  pass: [
    `psql -Atc "select 'drop table ' || tablename from pg_tables"`,
    python('out: Path = Path("dist")\nshutil.rmtree(out)'),
    python('sqlite3.connect(os.path.join(tempfile.mkdtemp(), "t.db")).execute("DELETE FROM t")'),
    python('settings.configure(DATABASES={"default": {"NAME": ":memory:"}})\nOrder.objects.all().delete()'),
    'npm run wipe --help; lsof -ti:3000 | xargs kill',
    "npx rimraf 'dist/**' '**/*.tsbuildinfo'",
    'npm create vite@latest web -- --overwrite; python3 -m venv --clear .venv',
    "docker run --rm app sh -c 'rm -rf /srv/data'",
    "bin/rails runner 'User.where(spam: true).delete_all'; bin/rails runner -e test 'User.delete_all'",
    'python manage.py shell -c "Order.objects.filter(id=1).delete()"',
    node('await prisma.user.deleteMany({ where: { id: 1 } })'),
    python('import sqlite3\nsqlite3.connect(":memory:").execute("DROP TABLE t")'),
    "ps aux | grep node | grep my-server | awk '{print $2}' | xargs kill",
  ],
});
