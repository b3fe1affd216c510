
// Draws each figure from the numbers in its <data> elements.
for (const figure of document.querySelectorAll("figure")) {
  const stacked = figure.dataset.stacked === "true";
  const colors = stacked
    ? ["#3d9a68", "#7fa9dd", "#e8a23b", "#cf4a42", "#98a1ad"]
    : ["#98a1ad", "#2667c4", "#e8a23b"];
  const datasets = [...figure.querySelectorAll("data")].map((series, i) => ({
    label: series.title,
    data: series.value.split(",").map(Number),
    backgroundColor: colors[i],
    borderColor: colors[i],
  }));
  new Chart(figure.querySelector("canvas"), {
    type: stacked ? "bar" : "line",
    data: { labels: figure.closest("section").dataset.days.split(","), datasets },
    options: {
      animation: false,
      maintainAspectRatio: false,
      interaction: { mode: "index", intersect: false },
      plugins: { legend: { align: "end", labels: { boxWidth: 12 } } },
      scales: {
        x: { stacked, grid: { display: false }, ticks: { maxRotation: 0, autoSkipPadding: 12 } },
        y: { stacked, beginAtZero: true, ticks: { precision: 0 } },
      },
    },
  });
}
