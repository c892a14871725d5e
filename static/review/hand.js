// The posts that this page holds: the one on screen, and the next, already loaded.

import { Post } from "./post.js";
import { parse, send } from "./server.js";

const HELD = 2;
const RENEW_MS = 60000;
const RETRY_MS = 3000;

export class Hand {
  posts = [];
  lull = null; // what to show when there are none
  isPaused = false;
  // Requests go one at a time, so that a fetch never sees a post whose save is under way.
  requests = Promise.resolve();

  constructor(urls, { onChange, onFetch, onLost }) {
    Object.assign(this, { urls, onChange, onFetch, onLost });
  }

  inTurn(request) {
    const result = this.requests.then(request);
    this.requests = result.catch(() => {});
    return result;
  }

  fill() {
    clearTimeout(this.retry);
    return this.inTurn(async () => {
      if (this.isPaused || this.posts.length >= HELD) return;
      const besides = [...this.posts, this.leaving].flatMap((post) => post?.id ?? []);
      const { text, problem } = await send(`${this.urls.next}&besides=${besides}`);
      this.onFetch(this.posts.length ? null : problem);
      const element = text && parse(text);
      if (element?.matches(".review")) {
        this.posts.push(new Post(element));
        this.lull = null;
        this.fill();
      } else if (!this.posts.length) {
        // Swapping in the same words again would drop the focus.
        if (element && !element.isEqualNode(this.lull)) this.lull = element;
        clearTimeout(this.retry);
        // A hidden tab paints no frames, so it takes no post that nobody would see.
        const again = () => requestAnimationFrame(() => this.fill());
        this.retry = setTimeout(again, element?.dataset.retry ?? RETRY_MS);
      }
      this.onChange();
    });
  }

  /** The next post comes up at once. If the request fails, this one comes back. */
  async pass(post, url, body) {
    this.leaving = post;
    this.drop(post);
    const { problem } = await this.inTurn(() => send(url, body));
    this.leaving = null;
    if (problem) this.putFirst(post);
    this.fill();
    return problem;
  }

  putFirst(post) {
    this.posts = [post, ...this.posts.filter((other) => other.id !== post.id)];
    this.onChange();
  }

  drop(post) {
    this.posts = this.posts.filter((other) => other !== post);
    this.onChange();
  }

  /** Called on every sign of life, so that only a forgotten tab lets its posts go. */
  keep(after = RENEW_MS) {
    for (const post of this.posts.filter(({ heldAt }) => Date.now() - heldAt >= after)) {
      post.heldAt = Date.now();
      this.inTurn(async () => {
        if (!this.posts.includes(post)) return;
        const { problem } = await send(post.urls.renewal);
        if (problem?.remedy !== "move-on") return;
        if (post === this.posts[0]) return this.onLost(problem);
        this.drop(post);
        this.fill();
      });
    }
  }

  pause() {
    this.isPaused = true;
    return this.inTurn(async () => {
      this.posts = [];
      this.lull = null;
      await send(this.urls.leave);
    });
  }

  resume() {
    this.isPaused = false;
    return this.fill();
  }

  /** The post on screen stays, in case this is a reload. */
  releaseUnseen() {
    for (const post of this.posts.splice(1)) send(post.urls.release);
  }
}
