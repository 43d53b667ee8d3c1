// Keeps the pane in view at a pause, when Scope and a long call stack above it would push it out.

/** How long after a pause DevTools may still be drawing the panes above. */
const settlingMs = 1500;

/**
 * Returns the function to tell of pauses and resumes. `top` covers the part of the pane that should show.
 * A user who has scrolled away from the pane during one pause is left there at the next.
 */
export function keepInView(top: HTMLElement): (paused: boolean) => void {
  let [wanted, visible, settling, isPaused] = [true, true, false, false];
  let timer: ReturnType<typeof setTimeout> | undefined;
  const reveal = () => settling && wanted && top.scrollIntoView({ block: 'nearest' });

  const observer = new IntersectionObserver(
    (entries) => {
      const ratio = entries.at(-1)?.intersectionRatio ?? 0;
      visible = ratio > 0;
      if (ratio < 1) reveal();
      // While the program runs the sidebar is short, so that says nothing of what the user wants.
      if (isPaused && !settling) wanted = visible;
    },
    { threshold: [0, 0.25, 0.5, 0.75, 1] },
  );
  observer.observe(top);

  return (paused) => {
    clearTimeout(timer);
    isPaused = settling = paused;
    if (!paused) return;
    reveal();
    timer = setTimeout(() => {
      settling = false;
      wanted = visible;
    }, settlingMs);
  };
}
