// Ties the outline to the picture.
const nodes = new Map([...document.querySelectorAll(".node")].map((node) => [node.dataset.id, node]));
const edges = [...document.querySelectorAll(".edge")];

// Light up the way from an entry or a section to the page, through every parent.
function light(part) {
  for (const lit of document.querySelectorAll(".lit")) lit.classList.remove("lit");
  if (!part) return;
  part.classList.add("lit");
  const start = nodes.has(part.id) ? part.id : part.closest("section").id;
  const reached = new Set([start]);
  for (const id of reached) {
    nodes.get(id)?.classList.add("lit");
    for (const edge of edges.filter((edge) => edge.dataset.child === id)) {
      edge.classList.add("lit");
      edge.parentNode.insertBefore(edge, nodes.get("page")); // over the edges that share its way
      reached.add(edge.dataset.parent);
    }
  }
  if (matchMedia("(min-width: 900px)").matches) nodes.get(start)?.scrollIntoView({ block: "nearest" });
}

document.addEventListener("click", (event) => {
  const node = event.target.closest(".node");
  if (node) {
    event.preventDefault();
    const part = document.getElementById(node.dataset.id);
    light(part);
    if (part?.matches(".entry")) part.open = true;
    part?.scrollIntoView({ block: part.matches(".entry") ? "center" : "start" });
  } else if (event.target.matches(".more > summary")) {
    const inert = event.target.parentElement.querySelector("script");
    if (inert) inert.outerHTML = inert.textContent;
  } else if (!event.target.closest("a")) {
    const part = event.target.closest(".entry > summary, .heading")?.parentElement;
    if (part) light(part.open ? null : part); // an open entry is about to close
  }
});
