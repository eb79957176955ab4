() => {
  const flaws = [];
  const { scrollWidth, clientWidth } = document.documentElement;
  if (scrollWidth > clientWidth) flaws.push(`the page is ${scrollWidth - clientWidth} px wider than the window`);

  // What follows the dot is the same on every page.
  if (!document.title.split("·")[0].trim()) flaws.push("the page has no title");

  const headings = [...document.querySelectorAll("h1")].filter((h1) => h1.textContent.trim());
  if (headings.length !== 1) flaws.push(`the page has ${headings.length} h1 headings`);

  for (const [id, elements] of Map.groupBy(document.querySelectorAll("[id]"), (element) => element.id)) {
    if (elements.length > 1) flaws.push(`${elements.length} elements have the id ${id}`);
  }
  return flaws;
}
