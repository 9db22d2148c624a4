/** How many cases one page of a list holds. */
export const PAGE_ROWS = 50;
