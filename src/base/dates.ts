const two = (value: number): string => String(value).padStart(2, '0');

/** Local time, as 14:05:09. */
export function clockTime(time: string | number | Date): string {
  const date = new Date(time);
  return `${two(date.getHours())}:${two(date.getMinutes())}:${two(date.getSeconds())}`;
}

/** Local time, as 2030-01-31 14:05 in every locale. */
export function dayAndTime(time: string | number | Date): string {
  const date = new Date(time);
  return `${date.getFullYear()}-${two(date.getMonth() + 1)}-${two(date.getDate())} ${clockTime(date).slice(0, 5)}`;
}
