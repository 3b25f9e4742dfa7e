// Every text from a spec reaches a page through textContent or an attribute, and never as markup.
export function element(tag, className, text, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  if (text) made.textContent = text;
  made.append(...children);
  return made;
}

export function styled(made, properties) {
  for (const [name, value] of Object.entries(properties)) made.style.setProperty(`--${name}`, value);
  return made;
}

// `id` is how the server knows it, and `name` what a screen reader says.
export function named(made, id, name) {
  made.dataset.id = id;
  made.title = made.dataset.name = name;
  return made;
}

// `now` is what it shows, and the others what it showed a step ago and shows in another play.
export function outlined(made, now, earlier, beside) {
  const text = JSON.stringify(now);
  made.classList.toggle("changed", text !== JSON.stringify(earlier));
  made.classList.toggle("apart", text !== JSON.stringify(beside));
  return made;
}
