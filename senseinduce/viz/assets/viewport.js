const LEGIBLE = 10; // pixels, for a picture's smallest text
const SCROLLBAR = 12; // left free beyond a phone, so that the layout does not depend on whether there is one
const LARGEST = { whole: 1.7, scrolled: 1.25 }; // scales, until the user zooms

// Shows a picture in `stage` at a size that can be read: whole if that fits the width, and otherwise as
// its tiles. What is too tall scrolls. Zooms by wheel and keys, and pans by dragging.
function viewport(stage, onLayout) {
  let whole, tiles, scale, isOverview, isTall, dragged, travelled = 0;
  const size = (svg) => svg.viewBox.baseVal;
  const leastScale = (svgs) => {
    const texts = svgs.flatMap((svg) => [...svg.querySelectorAll("text")]);
    return LEGIBLE / Math.min(...texts.map((text) => Number(text.getAttribute("font-size"))));
  };
  const scaleTo = (wanted) => stage.style.setProperty("--scale", (scale = wanted));

  function show(picture, itsTiles) {
    [whole, tiles, isOverview] = [picture, itsTiles, false];
    for (const svg of [whole, ...tiles]) svg.style.setProperty("--width", size(svg).width);
    layOut();
    stage.scrollTo(0, 0);
  }

  function layOut() {
    stage.classList.remove("zoomed");
    const room = stage.offsetWidth - SCROLLBAR * (stage.offsetWidth > 500) - 1, least = leastScale([whole]);
    const isTiled = !isOverview && tiles.length > 0 && size(whole).width * least > room;
    const shown = isTiled ? tiles : [whole];
    if (shown[0] !== stage.firstChild) {
      if (stage.contains(document.activeElement)) stage.focus();
      stage.replaceChildren(...shown);
      onLayout();
    }
    stage.classList.toggle("tiled", isTiled);
    if (isTiled) {
      const widest = Math.max(...tiles.map((svg) => size(svg).width));
      const senses = tiles.slice(0, Math.max(tiles.length - 1, 1)); // the last of several is the key
      const usual = senses.reduce((sum, svg) => sum + size(svg).width, 0) / senses.length * 1.1;
      const columns = Math.min(Math.floor(room / usual / leastScale(tiles)) || 1, senses.length);
      const fitting = Math.min(room / Math.max(widest, columns > 1 ? columns * usual : 0), LARGEST.scrolled);
      scaleTo(Math.max(fitting, leastScale(tiles)));
    } else {
      // Where the stage grows with the picture, its height is no limit.
      const across = Math.min(room / size(whole).width, LARGEST.whole);
      scaleTo(across);
      const fitting = Math.min(across, stage.clientHeight / size(whole).height);
      // What nearly fits is kept small, and what is long anyway is given the width.
      const isLong = fitting < 0.75 * least;
      scaleTo(isOverview ? fitting : Math.max(isLong ? Math.min(across, LARGEST.scrolled) : fitting, least));
    }
    isTall = isTiled || stage.scrollHeight > stage.clientHeight + 1;
  }

  // Undoes a zoom; or goes between the size that can be read and the whole picture, however small.
  function fit() {
    isOverview = !isOverview && !stage.classList.contains("zoomed");
    layOut();
  }

  // Keeps the point under `at` still; without it, the middle.
  function zoom(factor, at) {
    const box = stage.getBoundingClientRect(), before = stage.firstChild.getBoundingClientRect(), old = scale;
    const [x, y] = at ? [at.clientX, at.clientY] : [box.x + box.width / 2, box.y + box.height / 2];
    scaleTo(Math.min(Math.max(scale * factor, 0.2), 8));
    stage.classList.add("zoomed");
    const after = stage.firstChild.getBoundingClientRect();
    stage.scrollBy(after.x + ((x - before.x) * scale) / old - x, after.y + ((y - before.y) * scale) / old - y);
  }

  // A finger scrolls and pinches as in any page.
  stage.addEventListener("pointerdown", (event) => {
    travelled = 0;
    dragged = event.pointerType === "mouse" && !event.button ? event : null;
  });
  addEventListener("pointermove", (event) => {
    if (!dragged || !event.buttons) return void (dragged = null);
    const [left, up] = [dragged.clientX - event.clientX, dragged.clientY - event.clientY];
    stage.scrollBy(left, up);
    travelled += Math.hypot(left, up);
    dragged = event;
  });
  // The end of a drag is no click.
  stage.addEventListener("click", (event) => travelled > 5 && event.stopImmediatePropagation(), true);
  stage.addEventListener("wheel", (event) => {
    if (!whole || (!event.ctrlKey && (isTall || document.documentElement.scrollHeight > innerHeight))) return;
    event.preventDefault();
    zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002)), event);
  }, { passive: false });

  // In the next frame, as a new layout may itself resize the stage.
  const refit = () => whole && !stage.classList.contains("zoomed") && layOut();
  new ResizeObserver(() => requestAnimationFrame(refit)).observe(stage);

  return { show, fit, zoom };
}
