"use strict";
// The standings, of the rounds that have ended.

let basis = "best";

function standings() {
  const teams = allTeams().map((name) => {
    const runs = day.rounds.map((_, index) => runOf({ team: name, round: index + 1 }));
    const results = runs
      .filter((run) => phaseOf(run) === "ended")
      .map((run) => ({ round: run.round, score: scoreOf(run).total, time: run.end, doubts: doubtsOf(run) }));
    return { name, results };
  });
  return rankTeams(teams.filter((team) => team.results.length), basis);
}

function showStandings() {
  const places = standings();
  showChoice("bases", basis);
  byId("standings").hidden = !places.length;
  byId("standings").tBodies[0].replaceChildren(...places.map(standingsRow));

  const concerned = new Map();
  for (const { name, results } of places) {
    for (const { round, doubts } of results) {
      for (const doubt of doubts) concerned.set(doubt, [...(concerned.get(doubt) ?? []), `${name} (round ${round})`]);
    }
  }
  const notes = [...concerned].map(([doubt, teams]) => [doubtTag(), ` ${teams.join(", ")}: ${doubt}`]);
  const waiting = allTeams().filter((team) => !places.some((place) => place.name === team));
  if (!places.length) notes.push(["No round has ended yet."]);
  else if (waiting.length) notes.push([`Yet to play: ${waiting.join(", ")}`]);
  byId("footnotes").replaceChildren(...notes.map((note) => element("p", { className: "footnote" }, ...note)));
}

const doubtTag = () => element("span", { className: "tag warning" }, "!");

function standingsRow(place) {
  const cell = (className, ...content) => element("td", { className }, ...content);
  const results = day.rounds.map((_, index) => place.results.find((result) => result.round === index + 1));
  const rounds = results.map((result) => cell(basis === "best" && place.counted.includes(result) ? "round counted" : "round", result?.score ?? "–"));
  const name = element("th", { className: "name", scope: "row" }, element("bdi", {}, place.name));
  if (place.tied) name.append("\xa0", element("span", { className: "tag" }, "tie"));
  if (place.results.some((result) => result.doubts.length)) name.append("\xa0", doubtTag());
  const row = element("tr", {}, cell("rank", element("b", {}, place.rank)), name);
  row.append(cell("score", place.score), cell("time", spellTenths(place.time)));
  if (rounds.length > 1) row.append(...rounds);
  row.dataset.rank = place.rank;
  return row;
}

onChoice("bases", (value) => (basis = value));
