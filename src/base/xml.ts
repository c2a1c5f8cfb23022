import { parseXml, XmlElement } from "@rgrove/parse-xml";

/** The root element. Throws on malformed text. */
export function xmlRoot(text: string): XmlElement {
  // Maven knows HTML's entities, such as &oslash; in a developer's name.
  return parseXml(text.trimStart(), { ignoreUndefinedEntities: true }).root!;
}

/** The elements at the end of a path of names. */
export function elementsAt(from: XmlElement, ...names: string[]): XmlElement[] {
  const step = (elements: XmlElement[], name: string): XmlElement[] =>
    elements.flatMap(({ children }) =>
      children.filter((child): child is XmlElement => child instanceof XmlElement && child.name === name),
    );
  return names.reduce(step, [from]);
}

export function textsAt(from: XmlElement, ...names: string[]): string[] {
  return elementsAt(from, ...names).map(({ text }) => text.trim());
}

export function escapeXml(text: string): string {
  return text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}
