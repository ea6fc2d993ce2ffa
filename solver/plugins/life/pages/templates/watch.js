"use strict";

const byId = (id) => document.getElementById(id);
const round = JSON.parse(byId("round").textContent);
const slider = byId("time");
const tasks = document.querySelectorAll(".task");
const beepButtons = document.querySelectorAll("#beeps button");
const stops = [0, ...round.beeps];
const beforeStart = { end: 0, pose: round.start, towers: 0, holding: false };
const length = (round.steps.at(-1) ?? beforeStart).end;

let now = 0;
let frameRequest = null;

/** The share of a move that is done after `elapsed` seconds, on a trapezoid speed profile. */
function shareDone(step, elapsed) {
  if (!step.amount) return 0;
  const distance = Math.abs(step.amount);
  const [topSpeed, acceleration] = round.motion[step.op];
  const speed = Math.min(topSpeed, Math.sqrt(distance * acceleration));
  const ramp = speed / acceleration;
  const left = Math.max(distance / speed + ramp - elapsed, 0);
  if (elapsed < ramp) return (acceleration * elapsed ** 2) / 2 / distance;
  if (left < ramp) return 1 - (acceleration * left ** 2) / 2 / distance;
  return (speed * (elapsed - ramp / 2)) / distance;
}

/** The step under way, and what it has done so far. A step includes the instant of its end. */
function momentAt(time) {
  const index = time > 0 ? round.steps.findIndex((step) => step.end >= time) : -1;
  if (index < 0) return { index, ...beforeStart };
  const step = round.steps[index];
  if (time === step.end) return { index, ...step };
  const before = round.steps[index - 1] ?? beforeStart;
  const share = shareDone(step, time - before.end);
  const pose = before.pose.map((from, axis) => from + share * (step.pose[axis] - from));
  return { index, ...step, pose, towers: before.towers, holding: before.holding };
}

function placed(element, [x, y, angle]) {
  element.setAttribute("transform", `translate(${x} ${y}) rotate(${angle})`);
  return element;
}

function setVisible(element, visible) {
  element.setAttribute("display", visible ? "inline" : "none");
}

function drawTable(moment) {
  const done = round.steps.slice(0, Math.max(moment.index, 0));
  const generation = done.filter((step) => step.op === "beep").length;
  const lastBeep = done.findLastIndex((step) => step.op === "beep");
  const trail = [done[lastBeep] ?? beforeStart, ...done.slice(lastBeep + 1), moment];
  tasks.forEach((task, index) => setVisible(task, index === generation));
  byId("trail").setAttribute("points", trail.map(({ pose }) => pose.slice(0, 2)).join(" "));
  placed(byId("robot"), moment.pose);
  setVisible(byId("held"), moment.holding);
  setVisible(byId("sound"), moment.op === "beep");
  const model = byId("tower").firstElementChild;
  const towers = round.arrangements[moment.towers].map((at) => placed(model.cloneNode(), at));
  byId("towers").replaceChildren(...towers);
  const current = moment.index < 0 ? 0 : generation + 1;
  beepButtons.forEach((button, index) => button.setAttribute("aria-current", index === current));
}

function clock(seconds) {
  const tenths = Math.floor(seconds * 10 + 0.5);
  return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
}

function show(time) {
  now = Math.min(Math.max(time, 0), length);
  const moment = momentAt(now);
  drawTable(moment);
  slider.value = now;
  slider.setAttribute("aria-valuetext", clock(now));
  byId("clock").textContent = clock(now);
  byId("clock").classList.toggle("late", now > round.limit);
  byId("score").textContent = round.totals[round.beeps.filter((beep) => beep <= now).length];
  byId("step").textContent =
    moment.index < 0
      ? "On the start spot"
      : `Step ${moment.index + 1} of ${round.steps.length}: ${moment.says}`;
}

function play() {
  if (now === length) show(0);
  let last = null;
  const advance = (stamp) => {
    show(now + ((stamp - (last ?? stamp)) / 1000) * byId("speed").value);
    last = stamp;
    if (now < length) frameRequest = requestAnimationFrame(advance);
    else pause();
  };
  frameRequest = requestAnimationFrame(advance);
  byId("play").textContent = "Pause";
}

function pause() {
  cancelAnimationFrame(frameRequest);
  frameRequest = null;
  byId("play").textContent = "Play";
}

function jumpTo(time) {
  pause();
  show(time);
}

const togglePlay = () => (frameRequest === null ? play() : pause());
const stepEnds = [0, ...round.steps.map((step) => step.end)];
const keys = {
  " ": togglePlay,
  ArrowLeft: () => jumpTo(stepEnds.findLast((end) => end < now) ?? 0),
  ArrowRight: () => jumpTo(stepEnds.find((end) => end > now) ?? length),
};

byId("play").addEventListener("click", togglePlay);
slider.addEventListener("input", () => jumpTo(slider.valueAsNumber));
beepButtons.forEach((button, index) => button.addEventListener("click", () => jumpTo(stops[index])));
document.addEventListener("keydown", (event) => {
  const ownKey = event.target.matches(event.key === " " ? "button, select" : "select");
  if (ownKey || event.altKey || event.ctrlKey || event.metaKey || !(event.key in keys)) return;
  event.preventDefault();
  keys[event.key]();
});
show(0);
