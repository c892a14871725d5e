// How long someone has been at the desk without a break. It outlasts a reload.

const KEY = "hakem-sitting";
const MINUTE_MS = 60000;
const BREAK_MINUTES = 5;
const SNOOZE_MINUTES = 10;

export class Sitting {
  constructor(minutes) {
    this.length = minutes * MINUTE_MS;
    this.times = JSON.parse(sessionStorage.getItem(KEY)) ?? { since: 0, active: 0 };
    this.touch();
  }

  get isBreakDue() {
    return this.length > 0 && Date.now() - this.times.since >= this.length;
  }

  /** Being away for a while is a break too. */
  touch() {
    const wasAway = Date.now() - this.times.active > BREAK_MINUTES * MINUTE_MS;
    this.save(wasAway ? Date.now() : this.times.since);
  }

  restart() {
    this.save(Date.now());
  }

  snooze() {
    this.save(Date.now() - this.length + SNOOZE_MINUTES * MINUTE_MS);
  }

  save(since) {
    this.times = { since, active: Date.now() };
    sessionStorage.setItem(KEY, JSON.stringify(this.times));
  }
}
