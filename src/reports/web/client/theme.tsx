// Light or dark: the system's choice, until the reader makes one.
export function applyTheme(): void {
  document.documentElement.dataset.theme = localStorage.getItem('theme') ?? '';
}

function flip(): void {
  const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
  const other = (localStorage.getItem('theme') ?? system) === 'dark' ? 'light' : 'dark';
  if (other === system) localStorage.removeItem('theme');
  else localStorage.setItem('theme', other);
  applyTheme();
}

export const ThemeButton = () => (
  <button type="button" class="icon" aria-label="Switch between light and dark" title="Light or dark" onClick={flip}>
    <svg viewBox="0 0 20 20" aria-hidden="true">
      <circle cx="10" cy="10" r="7.25" fill="none" stroke="currentColor" stroke-width="1.5" />
      <path d="M10 3a7 7 0 0 1 0 14z" fill="currentColor" />
    </svg>
  </button>
);
