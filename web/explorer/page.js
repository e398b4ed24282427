// Helpers that find the elements of the explorer's page by id.

import { partsOf } from "../viewer/dom.js";

export const { byId, onClick, onSubmit, setParagraphs, setText } = partsOf(document);
