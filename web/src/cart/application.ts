// What is known of the application in this tab, for as long as its document lasts.

/** Where a page is used: in a frame out of sight, or in the visitor's tab. */
export type Place = "frame" | "tab";

let isSinglePage: boolean | undefined;
const placesOfChanges = new Set<Place>();

/** Nothing until it has been tried. */
export const knownAsSinglePage = (): boolean | undefined => isSinglePage;

export function noteSinglePage(isSo: boolean): void {
  isSinglePage = isSo;
}

export function noteChange(place: Place): void {
  placesOfChanges.add(place);
}

export const hasChangedInTab = (): boolean => placesOfChanges.has("tab");

/** After a change in a frame, the tab's copy of the cart is out of date, and must not be used. */
export const canUseTab = (): boolean => !!isSinglePage && !placesOfChanges.has("frame");
