// Keeps the pane in view at a pause, when Scope and a long call stack above it would push it out.
import type { PauseStage } from './sidebar-protocol';

/**
 * Returns the function to tell of pauses. `top` covers the part of the pane that should show.
 * A user who has scrolled away from the pane during one pause is left there at the next.
 */
export function keepInView(top: HTMLElement): (stage: PauseStage) => void {
  let stage: PauseStage = 'running';
  let wanted = true;
  const reveal = () => wanted && top.scrollIntoView({ block: 'nearest' });

  const observer = new IntersectionObserver(
    (entries) => {
      const ratio = entries.at(-1)?.intersectionRatio ?? 0;
      // Only while nothing else moves does the pane's place show what the user wants.
      if (stage === 'drawn') wanted = ratio > 0;
      else if (stage === 'paused' && ratio < 1) reveal();
    },
    { threshold: [0, 0.25, 0.5, 0.75, 1] },
  );
  observer.observe(top);

  return (next) => {
    stage = next;
    if (stage !== 'running') reveal();
  };
}
