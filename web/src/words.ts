/** Numbers as the page writes them. */

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** With a true minus sign, if it is negative. */
export function plain(number: number): string {
  return (number + 0).toLocaleString("en").replace("-", "−");
}

export function signed(number: number): string {
  return `${number > 0 ? "+" : ""}${plain(number)}`;
}
