// What is on the stage, and each way of moving on from it.

import { Sitting } from "./breaks.js";
import { Hand } from "./hand.js";
import { askForNote, isWriting } from "./notes.js";
import { calm, tell, warn } from "./notices.js";
import { Post } from "./post.js";
import { parse, send } from "./server.js";

// Nobody reads a post this fast, so a key this early was meant for the one before.
const GLANCE_MS = 300;

export class Desk {
  card = null; // a reminder or a break, shown in place of the post
  done = []; // what can be undone, the latest last
  saving = null;
  isWaiting = false;
  quietUntil = 0;
  hasComeBack = false; // a post whose save failed has just replaced the one being worked on

  constructor(stage) {
    this.stage = stage;
    this.sitting = new Sitting(Number(stage.dataset.breakMinutes));
    this.hand = new Hand(stage.dataset, {
      onChange: () => this.draw(),
      onFetch: (problem) => (problem ? warn("not-fetched", problem) : calm("not-fetched")),
      onLost: (problem) => warn(null, problem),
    });
    this.hand.fill();
  }

  get post() {
    return this.card ? undefined : this.hand.posts[0];
  }

  draw() {
    const element = this.card ?? this.post?.element ?? this.hand.lull;
    document.querySelector("[data-command=undo]").disabled = !this.done.length && !this.saving;
    // While a note is being written, its post stays, or the rest of the note would act as keys.
    if (element === this.stage.firstElementChild || isWriting()) return;
    this.stage.replaceChildren(...(element ? [element] : []));
    this.post?.enter();
    scrollTo(0, 0);
    this.quietUntil = performance.now() + GLANCE_MS;
  }

  /** Each early press starts the wait again, so that drumming on a key decides nothing. */
  isHasty(event) {
    if (this.isWaiting) return true;
    if (event.timeStamp >= this.quietUntil && !(event.detail > 1)) return false;
    this.quietUntil = event.timeStamp + GLANCE_MS;
    tell("too-quick");
    return true;
  }

  /** Keys that were meant for the post that was on screen must not edit the one that came back. */
  isStray(event) {
    if (isWriting()) return false;
    return (this.hasComeBack &&= this.isHasty(event));
  }

  decide(choose) {
    const { post } = this;
    if (post.isHidden) {
      post.unveil();
      this.quietUntil = performance.now() + GLANCE_MS;
      return;
    }
    const decision = choose(post);
    if (post.editor.pending) return warn("no-category");
    if (post.kind === "audit") return this.audit(post, decision);
    if (!decision.verdict && !decision.other_reason) return warn("no-verdict");
    const outcome = decision.other_reason ? "other" : decision.action;
    this.finish(post, "decision", { ...decision, grace: true, copies: post.withCopies, edited: post.label.edited.length > 0 }, outcome);
  }

  audit(post, decision) {
    const { label } = post;
    const conclude = (outcome, body) => this.finish(post, "audit", { ...body, outcome, grace: true }, outcome);
    if (label.equals(label.original) && (label.original.otherReason || !decision.other_reason)) return conclude("upheld");
    if (!decision.verdict && !decision.other_reason) return warn("no-verdict");
    askForNote("overturning", post, (reason) => conclude("overturned", { ...decision, reason }));
  }

  async finish(post, way, body = {}, outcome = way) {
    if (this.saving && !(await this.whileWaiting(this.saving))) return;
    calm();
    tell("saving");
    document.querySelector(".flash")?.remove();
    if (this.sitting.isBreakDue) this.card = cardOf("reminder");
    this.saving = this.hand.pass(post, post.urls[way], body).then((problem) => {
      this.saving = null;
      if (problem) {
        this.card = null;
        this.hasComeBack = true;
        warn("not-saved", problem);
      } else {
        this.putAway(post);
      }
      tell(problem ? null : `done-${outcome}`);
      this.draw();
      return !problem;
    });
    this.draw();
  }

  putAway(post) {
    post.label.forget();
    this.done.push({ url: post.urls.undo, isCovered: post.isCovered, draft: post.label.draft });
  }

  /** Only one save is ever unconfirmed, so a failure can bring its post straight back. */
  async whileWaiting(promise) {
    this.isWaiting = this.stage.inert = true;
    try {
      return await promise;
    } finally {
      this.isWaiting = this.stage.inert = false;
    }
  }

  async undo() {
    if (this.isWaiting || (this.saving && !(await this.whileWaiting(this.saving)))) return;
    const last = this.done.at(-1);
    if (!last) return;
    const { text, problem } = await this.whileWaiting(this.hand.inTurn(() => send(last.url)));
    if (!problem || problem.remedy === "move-on") this.done.pop();
    if (problem) {
      warn("not-undone", problem.remedy === "move-on" ? { cause: problem.cause } : problem);
      return this.draw();
    }
    const post = new Post(parse(text), last.draft);
    if (post.isCovered && !last.isCovered) post.unveil();
    calm();
    tell("reopened");
    this.hand.putFirst(post);
    this.resume();
  }

  /** Give up a post that can no longer be saved. If an earlier try did save it, Z reopens that. */
  moveOn() {
    const { post } = this;
    calm();
    if (!post) return;
    this.putAway(post);
    this.hand.drop(post);
    this.hand.fill();
  }

  async rest() {
    if (this.isWaiting || (this.saving && !(await this.whileWaiting(this.saving)))) return;
    this.card = cardOf("resting");
    calm();
    this.draw();
    await this.whileWaiting(this.hand.pause());
  }

  resume() {
    if (this.hand.isPaused) this.sitting.restart();
    this.card = null;
    this.hand.resume();
    this.draw();
  }

  snooze() {
    this.sitting.snooze();
    this.resume();
  }

  async bringBack(url) {
    await this.hand.inTurn(() => send(url));
    this.hand.fill();
  }
}

function cardOf(id) {
  return document.importNode(document.getElementById(id).content.firstElementChild, true);
}
