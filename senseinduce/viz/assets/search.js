// Finding words by what is typed, in the search box or in the address.
const folded = (text) => text.normalize("NFKC").toLowerCase();
const plain = (text) => folded(text).normalize("NFD").replace(/\p{M}/gu, "").replaceAll("ß", "ss");

const termsOf = (entry) => (entry.terms ??= {
  name: plain(entry.name),
  forms: entry.forms.map(plain),
  senses: entry.senses.map(({ id, label, clues }) => ({ id: plain(id), label: plain(label), clues: plain(clues).split("\n") })),
});

// The ways to match, the best first. Each gives a falsy value, or what to say of the match.
function waysToMatch(typed) {
  const lower = folded(typed), query = plain(typed);
  const inSenses = (place, why) => (entry) => {
    const places = termsOf(entry).senses.map(place).map((at) => (at < 0 ? Infinity : at));
    const order = Math.min(...places), sense = entry.senses[places.indexOf(order)];
    return order < Infinity && { order, sense: sense.id, why: why(sense, order) };
  };
  const label = (sense) => sense.label;
  const naming = [
    (entry) => entry.name === typed,
    (entry) => folded(entry.name) === lower,
    (entry) => entry.forms.some((form) => folded(form) === lower),
    (entry) => termsOf(entry).name === query || termsOf(entry).forms.includes(query),
    inSenses((sense) => (sense.id === query ? 0 : -1), label),
  ];
  const hinting = [
    inSenses((sense) => (sense.label === query ? 0 : -1), label),
    (entry) => termsOf(entry).name.startsWith(query),
    inSenses((sense) => sense.label.split(/[,:] /).indexOf(query), label),
    inSenses((sense) => sense.clues.indexOf(query), (sense, at) => `${sense.clues.split("\n")[at]}: ${sense.label}`),
    (entry) => termsOf(entry).forms.some((form) => form.includes(query) || (form.length > 2 && query.startsWith(form))),
    inSenses((sense) => sense.label.indexOf(query), label),
  ];
  return { naming, hinting };
}

// Each match is { entry, isNamed }, and where a sense matched its id as `sense` and a text as `why`.
function search(entries, typed) {
  const { naming, hinting } = waysToMatch(typed.trim().replace(/\s+/g, " "));
  const ways = [...naming, ...hinting];
  const matchOf = (entry) => {
    for (const [rank, way] of ways.entries()) {
      const found = way(entry);
      if (found) return { entry, rank, order: 0, isNamed: rank < naming.length, ...found };
    }
  };
  return entries.map(matchOf).filter(Boolean).sort((a, b) => a.rank - b.rank || a.order - b.order);
}

