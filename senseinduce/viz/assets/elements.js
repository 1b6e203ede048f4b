// Corpus text enters a page only through here, as text nodes.
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

// A choice is {}, { sense } or { sense, clue }. To pick what is chosen lets go of it.
const toggled = (choice, picked) => (picked.sense === choice.sense && picked.clue === choice.clue ? {} : picked);

