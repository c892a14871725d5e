// The label that the moderator is editing, kept as a draft until the server has it.

const NO_DETAILS = { spans: [], targets: [], groups: [], intensity: 0 };
const DETAILS = Object.keys(NO_DETAILS);

export class Label {
  isVerdictChosen = false;

  constructor(editor, { draft: draftId, start, policy, usualTargets }, offers, undone) {
    Object.assign(this, { editor, start, policy, usualTargets });
    this.draftKey = `hakem-draft-${draftId}`;
    this.base = this.original = { verdict: "", action: null, ...NO_DETAILS, ...start };
    const draft = undone ?? JSON.parse(sessionStorage.getItem(this.draftKey)) ?? this.original;
    // A term in a draft may have been retired since.
    const offered = (name) => draft[name].filter((item) => offers(name, item.category ?? item));
    this.fill({ ...draft, spans: offered("spans"), targets: offered("targets"), groups: offered("groups") });
    if (undone) this.remember();
  }

  fill({ verdict, spans, targets, groups, intensity, action = null }) {
    this.fields = { verdict, targets, groups, intensity, action };
    this.editor.value = spans;
    this.editor.muted = verdict === "none";
  }

  get isAbusive() {
    return ["offensive", "hate"].includes(this.fields.verdict);
  }

  get action() {
    return this.fields.action ?? this.policy[this.fields.verdict];
  }

  /** As the page shows it. A verdict of none hides the details without losing them. */
  get value() {
    const details = this.fields.verdict === "none" ? NO_DETAILS : { spans: this.editor.value };
    return { ...this.fields, ...details, action: this.action };
  }

  get edited() {
    return this.differences(this.original);
  }

  differences(other) {
    const { value } = this;
    return ["verdict", ...DETAILS].filter((name) => comparable(value[name]) !== comparable(other[name]));
  }

  /** Abuse has a place and a strength, and hate a target: left blank, they are unknown. */
  get whole() {
    const { value } = this;
    if (!this.isAbusive) return value;
    const unnamed = value.verdict === "hate" && !value.targets.length;
    return {
      ...value,
      spans: value.spans.length ? value.spans : null,
      targets: unnamed ? null : value.targets,
      groups: unnamed && !value.groups.length ? null : value.groups,
      intensity: value.intensity || null,
    };
  }

  /** The verdict and what the moderator changed. Nobody has checked the rest, so it is unknown. */
  get checked() {
    const { whole } = this;
    const names = ["verdict", "action", ...(this.isAbusive ? this.edited : [])];
    return Object.fromEntries(names.map((name) => [name, whole[name]]));
  }

  get forAnotherReason() {
    return { ...(this.isVerdictChosen ? this.checked : {}), action: "remove", other_reason: true };
  }

  set(name, value, isOn) {
    const { fields } = this;
    if (name === "verdict") this.chooseVerdict(value);
    if (DETAILS.includes(name)) this.becomeAbusive(name === "intensity" ? "offensive" : "hate");
    if (Array.isArray(fields[name])) {
      fields[name] = [...fields[name].filter((key) => key !== value), ...(isOn ? [value] : [])];
      if (name === "groups" && isOn && !fields.targets.length) fields.targets = this.usualTargets[value];
    } else {
      fields[name] = name === "intensity" ? Number(value) : value;
    }
    if (fields.verdict === "none") this.editor.select();
    this.editor.muted = fields.verdict === "none";
    this.remember();
  }

  /** Offensive means that no identity is attacked, so its targets are put aside until it is hate again. */
  chooseVerdict(verdict) {
    const { targets, groups } = this.fields;
    const hasAny = targets.length || groups.length;
    // Someone else's action went with their verdict.
    if (verdict !== this.fields.verdict && this.fields.action === this.base.action) this.fields.action = null;
    this.isVerdictChosen = true;
    if (verdict === "offensive" && hasAny) {
      this.putAside = { targets, groups };
      Object.assign(this.fields, { targets: [], groups: [] });
    } else if (verdict === "hate" && !hasAny) Object.assign(this.fields, this.putAside);
  }

  /** A detail given to a harmless post makes it abusive, without reviving the hidden details. */
  becomeAbusive(verdict) {
    if (this.isAbusive) return;
    Object.assign(this.fields, { verdict, targets: [], groups: [], intensity: 0 });
    if (this.editor.muted) this.editor.value = [];
  }

  get draft() {
    return { ...this.fields, spans: this.editor.value };
  }

  get isChanged() {
    return this.edited.length > 0 || this.fields.action !== this.original.action;
  }

  /** Whether saving would give just this label and action. */
  equals(other) {
    return !this.differences(other).length && this.action === (other.action ?? this.policy[other.verdict]);
  }

  /** Go on from one of the labels that are side by side. */
  take(other) {
    this.base = other;
    this.isVerdictChosen = Boolean(other.verdict);
    this.fill(other);
    this.remember();
  }

  remember() {
    sessionStorage.setItem(this.draftKey, JSON.stringify(this.draft));
  }

  forget() {
    sessionStorage.removeItem(this.draftKey);
  }

  discardOrRestore() {
    const next = this.isChanged ? this.original : this.discarded;
    this.discarded = this.isChanged ? this.draft : null;
    this.isVerdictChosen = false;
    this.putAside = null;
    this.base = this.original;
    this.fill(next);
    this.remember();
  }
}

function comparable(value) {
  const items = [value].flat().map((item) => (item.category ? [item.start, item.end, item.category].join() : item));
  return items.toSorted().join(" ");
}
