/**
 * Gives the end of a progress line, such as ", about 3 min left", from the pace so far. It is empty while that says
 * little.
 */
export function timeLeft(total: number, now = Date.now): (done: number) => string {
  const started = now();
  return (done) => {
    const seconds = (((now() - started) / done) * (total - done)) / 1000;
    if (done < 2 || !(seconds >= 5)) return '';
    return `, about ${seconds < 90 ? `${Math.round(seconds / 5) * 5} s` : `${Math.round(seconds / 60)} min`} left`;
  };
}
