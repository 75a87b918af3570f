const PLACES = 'fieldset:has(> legend), nav, section, .banner, main';

const isUsable = (element: Element): boolean => element.isConnected && !element.matches(':disabled');

function listPlacesAround({ parentElement }: Element): HTMLElement[] {
  const place = parentElement?.closest<HTMLElement>(PLACES);
  return place ? [place, ...listPlacesAround(place)] : [];
}

function focusPlace(place: HTMLElement): void {
  if (!place.hasAttribute('tabindex')) {
    place.tabIndex = -1;
    place.addEventListener('blur', () => document.hasFocus() && place.removeAttribute('tabindex'), { once: true });
  }
  place.focus({ preventScroll: true });
}

/**
 * A browser drops the focus when its control is removed or disabled, as after most decisions. This hands it to the
 * nearest part of the page that is left, and back if the control is enabled again.
 */
export function keepFocus(root: HTMLElement): void {
  let held: { control: HTMLElement; places: HTMLElement[] } | undefined;
  let standIn: HTMLElement | undefined;
  root.addEventListener('focusin', ({ target }) => {
    if (target === standIn || !(target instanceof HTMLElement)) return;
    held = { control: target, places: listPlacesAround(target) };
    standIn = undefined;
  });
  new MutationObserver(() => {
    if (!held) return;
    const { control, places } = held;
    const active = document.activeElement;
    if (isUsable(control)) {
      if (active === standIn) control.focus({ preventScroll: true });
    } else if (active === document.body || active === control) {
      standIn = places.find(isUsable);
      if (standIn) focusPlace(standIn);
    }
  }).observe(root, { subtree: true, childList: true, attributeFilter: ['disabled'] });
}

/** For an action whose result appears at the top of the screen. */
export function focusTop(): void {
  document.querySelector('main')?.focus({ preventScroll: true });
  window.scrollTo(0, 0);
}
