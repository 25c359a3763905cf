import { expect, test } from 'vitest';
import { redact, redactJson } from '../../src/core/secrets/redact.ts';
import { hookSession } from '../support/session.js';
import { secretsWorld } from './support.js';

const SECRET = 'Zq1xW7kLm2Rt';

test.each([
  'mysql -u root \\\n  -p§ app',
  'docker login -u me \\\r\n -p §',
  'redis-cli -h db \\\n -a §',
  'redis-cli AUTH §',
  'db2 connect to shop user app using §',
  'db2 "CONNECT TO shop USER app USING §"',
  'net use Z: //files/share § /user:ana',
  'net use //files/share /user:ana §',
  'net user ana § /add',
  'node -e "new Stripe(\'§\').charges.list()"',
  'python -c \'Client("account", "§")\'',
  'expect -c \'spawn ssh box; expect "assword:"; send "§\\r"; interact\'',
  'expect <<EOF\nspawn ssh box\nexpect "Password:" {\n  send -- "§\\r"\n}\nEOF',
  "python -c \"child.expect('Password:'); child.sendline('§')\"",
  'mongosh \\\n -p §',
  "ssh host 'mysqldump -p§ app'; echo 'done'",
  'kubectl create secret generic s \\\n --from-literal=db=§',
  'docker login -u app --password-stdin <<< "§"',
  'gh auth login --with-token <<< §',
  'sudo -S true <<< §',
  'sudo -S true <<EOF\n§\nEOF',
  'app --conn "Server=db;User Id=sa;Pwd=§;"',
  'go run . "app:§@tcp(db:3306)/app"',
  'curl "https://x.example/v1?key=§"',
  'kubectl apply -f - <<EOF\n- name: DB_PASSWORD\n  value: §\nEOF',
  'kubectl apply -f - <<EOF\nkind: Secret\nstringData:\n  db: §\nEOF',
  "echo '<password>§</password>' >> settings.xml",
  'curl -b "sessionid=§" https://x.example',
  'sqlcmd -S db -U sa -P §',
  'keytool -list -storepass §',
  'twine upload -u __token__ -p § dist/*',
  'vault login §',
  'redis-server --requirepass §',
  'useradd -p § bob',
  'poetry config http-basic.corp me §',
  'use § to authenticate',
  'htpasswd -b .htpasswd admin §',
  'zip -P § a.zip a',
  '7z a -p§ a.7z a',
  'openssl enc -aes256 -k § -in a',
  'ldapsearch -D cn=admin -w § uid=a',
  'smbclient -U admin%§ //host/share',
  'sqlplus scott/§@db',
  'ssh-keygen -t ed25519 -N "§"',
  'security add-generic-password -s a -w §',
  'aws ssm put-parameter --name db --value §',
  'heroku config:set DB=§',
  'npm config set //registry.example.com/:_authToken §',
  'ngrok config add-authtoken §',
  "php -r \"define('DB_PASSWORD', '§');\"",
  './unknown-tool login admin §',
  'API key: §',
  'use password § for admin',
  'password for staging is §.',
  '**Password:** §',
  'use § as the deploy token',
  'My token:\n§',
])('hides the secret, and only that, in %j', (template) => {
  expect(redact(template.replace('§', SECRET))).toBe(template.replace('§', '[redacted]'));
});

test.each([
  'grep "token=" a.txt; rm "b.txt"',
  'docker run --name mongo -p 27017:27017 mongo',
  'git push origin feature/auth:main',
  'npm run token:refresh',
  'net use Z: //files/share /persistent:yes',
  'mongosh --eval \'db.users.deleteOne({_id: ObjectId("507f1f77bcf86cd799439011")})\'',
  'expect -c \'expect "Continue?"; send "yes\\r"\'',
  'git commit -m "Fix the login" && git checkout 3f786850e387550fdab836ed7e6dc881de23001b',
  'cat src/auth/token.ts a1b2c3d4e5f6.txt',
  'zip -r out.zip dist && ssh -p 2222 host',
  'the password field needs utf8 validation',
  'kubectl create secret generic db --from-file=db.txt',
])('leaves %j alone', (text) => expect(redact(text)).toBe(text));

test('an unclosed quote does not take the rest of the command', () => {
  expect(redact("git commit -m \"token: 'x\"; rm 'a.txt'")).toContain("; rm 'a.txt'");
  expect(redact('curl -H Authorization:Zq1xW7kLm2Rt x && rm a.txt')).toContain(' x && rm a.txt');
});

test('a token in a path, and text typed into a password field, are hidden', () => {
  expect(redact(`https://api.telegram.org/bot123456789:${SECRET}AAAAAAAA/getMe`)).toBe(
    'https://api.telegram.org/bot[redacted]/getMe',
  );
  expect(redactJson({ element: 'Password input', ref: 'e5', text: 'sunshine' }).text).toBe('[redacted]');
});

test('a known value is hidden however many come before it', () => {
  const many = Array.from({ length: 5000 }, (_, at) => `Value${at}Number${at}`);
  expect(redact(`./tool ${SECRET}`, undefined, [...many, ...many, SECRET])).toBe('./tool [redacted]');
});

const world = secretsWorld();

test('a value that reaches a secret option through a variable is hidden', () => {
  const session = hookSession(world);
  session.bash(`x=${SECRET}; mysql -u root -p"$x" app`);
  expect(JSON.stringify(session.events())).not.toContain(SECRET);
});
