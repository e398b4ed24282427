// Helpers that find the elements of the explorer's page by id.

import { copy, partsOf } from "../viewer/dom.js";

export const { byId, on, onClick, onSubmit, setParagraphs, setText } = partsOf(document);

/** @type {(codeId: string, buttonId: string, line: string) => void} Shows a line of code, with a button that copies it. */
export function offerLine(codeId, buttonId, line) {
  setText(codeId, line);
  onClick(buttonId, () => copy(line, byId(buttonId, HTMLButtonElement)));
}
