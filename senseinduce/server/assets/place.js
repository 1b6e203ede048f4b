// The address holds the place: the word, its tab, and whatever that tab shows.
export const here = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

export const link = (place) => "#" + new URLSearchParams(Object.entries(place).filter(([, value]) => value));

// Another selection of lines starts on its first page.
export const beside = (changes) => link({ ...here(), page: "", ...changes });

export function go(changes) {
  location.hash = beside(changes);
}
