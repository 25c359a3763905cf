// Every value here is made up. Tokens are joined at run time, so that no scanner takes these files for a leak.
export const VALUE = '4be19d7c03af46e2b85d61c9f07a3e52';
export const PASSWORD = 'Vt4Kb8Nw3Hc6';
export const TOKEN = ['ghp', 'Rk3Wp8Zd1Mq6Tx9Bv2Hn5Lc7Fs4Jy0GaEu31'].join('_');
export const PRIVATE_KEY = [
  '-----BEGIN PRIVATE',
  'KEY-----\nTWFkZVVwS2V5MDEyMzQ1Njc4OU1hZGVVcEtleTAxMjM0NTY3ODlNYWRl\n-----END PRIVATE',
  'KEY-----',
].join(' ');
export const MASK = '[masked by Curfew]';
export const DOTENV = `# Settings\nPORT=3000\nBASE_URL=http://localhost:3000\nWEATHER_API_KEY=${VALUE}\nDATABASE_URL=postgres://app:${PASSWORD}@localhost/app\n`;
