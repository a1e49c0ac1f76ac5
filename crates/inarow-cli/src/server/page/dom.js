// Access to the page's elements. Text enters the page only as text, never as markup.

/**
 * @template {HTMLElement} T
 * @param {new () => T} type
 * @returns {(id: string) => T}
 */
const finder = (type) => (id) => {
  const found = document.getElementById(id);
  if (found instanceof type) return found;
  throw new Error(`the page lacks #${id}`);
};

export const element = finder(HTMLElement);
export const button = finder(HTMLButtonElement);
export const input = finder(HTMLInputElement);
export const select = finder(HTMLSelectElement);
export const textArea = finder(HTMLTextAreaElement);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
export function make(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * Leaves equal text alone, which a screen reader would announce again.
 * @param {string} id
 * @param {string} text
 */
export function say(id, text) {
  if (element(id).textContent !== text) element(id).textContent = text;
}
