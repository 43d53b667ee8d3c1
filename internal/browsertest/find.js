(selector, text) => {
  const found = [];
  const search = (root) => {
    for (const element of root.querySelectorAll('*')) {
      if (element.matches(selector) && element.checkVisibility({ visibilityProperty: true })) found.push(element);
      if (element.shadowRoot) search(element.shadowRoot);
    }
  };
  search(document);
  const textOf = (element) => (element.innerText ?? element.textContent).replace(/\s+/g, ' ').trim();
  const containing = found.filter((element) => textOf(element).includes(text));
  // Exact matches come first, so that "4" finds line 4 before line 14.
  return text ? containing.sort((a, b) => (textOf(b) === text) - (textOf(a) === text)) : containing;
}
