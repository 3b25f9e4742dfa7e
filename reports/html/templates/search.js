{
  const filter = document.getElementById("filter");
  // Full-width letters, accents and curly quotes match their plain forms.
  const plain = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").replace(/[‘’]/g, "'").toLowerCase();
  const entries = [...document.querySelectorAll(".entry")].map((entry) => {
    const texts = [...entry.querySelectorAll("h3, h4, .answer")].map((each) => each.textContent);
    return { entry, text: plain(texts.join(" ")) };
  });

  // Chinese is typed without spaces, so the browser has to find its words.
  function words(query) {
    if (!Intl.Segmenter) return query.split(/\s+/);
    const parts = [...new Intl.Segmenter(undefined, { granularity: "word" }).segment(query)];
    return parts.filter((each) => each.isWordLike).map((each) => each.segment.replace(/^([a-z]{3,}?)e?s$/, "$1"));
  }

  function search() {
    const query = plain(filter.value).trim();
    const wanted = words(query);
    const hits = entries.map(({ entry, text }) =>
      entry.id.toLowerCase() === query ? Infinity : wanted.filter((word) => text.includes(word)).length);
    // A whole question seldom matches word for word, so then the nearest are shown.
    const needed = wanted.length > 2 ? Math.max(Math.floor(wanted.length / 2) + 1, ...hits) : wanted.length;
    entries.forEach(({ entry }, index) => { entry.hidden = hits[index] < needed; });
    for (const part of document.querySelectorAll(".part")) {
      part.hidden = Boolean(query) && !part.querySelector(".entry:not([hidden])");
    }
    document.getElementById("unanswered").hidden = !query || entries.some(({ entry }) => !entry.hidden);
  }

  filter.hidden = !entries.length;
  filter.addEventListener("input", search);
  // A link must lead somewhere even if the search has hidden its target.
  addEventListener("hashchange", () => {
    const target = document.getElementById(decodeURIComponent(location.hash.slice(1)));
    if (!target?.closest("[hidden]")) return;
    filter.value = "";
    search();
    target.scrollIntoView();
  });
}
