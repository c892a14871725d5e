// The label that the moderator is editing, kept as a draft until the server has it.

import { SpanEditor } from "./spans.js";

const BLANK = { verdict: "", spans: [], targets: [], groups: [], intensity: 0 };

export class LabelForm {
  constructor(form, signal) {
    const { draft, text, predicted } = JSON.parse(form.querySelector("#review-data").textContent);
    this.form = form;
    this.draftKey = `hakem-draft-${draft}`;
    this.predicted = predicted;
    this.editor = new SpanEditor(form, text, { signal, onChange: (change) => this.changed(change) });
    form.addEventListener("input", () => this.changed({ marked: false }));
    form.querySelector(".restore").addEventListener("click", () => {
      this.fill(predicted ?? BLANK);
      this.forget();
    });
    this.fill(JSON.parse(sessionStorage.getItem(this.draftKey)) ?? predicted ?? BLANK);
    this.editor.reveal();
  }

  /** All that is filled in, even what a verdict of none leaves out. */
  get draft() {
    const { verdict, intensity } = this.form.elements;
    const checked = (name) => [...this.form.querySelectorAll(`[name=${name}]:checked`)].map((box) => box.value);
    const terms = { targets: checked("targets"), groups: checked("groups") };
    return { verdict: verdict.value, spans: this.editor.value, ...terms, intensity: intensity.valueAsNumber };
  }

  get value() {
    const { draft } = this;
    return draft.verdict === "none" ? { ...BLANK, verdict: "none" } : draft;
  }

  /** Abuse has a place and a strength, and hate a target: left blank, they are unknown. */
  get decision() {
    const { value } = this;
    if (!isAbusive(value.verdict)) return value;
    const unnamed = value.verdict === "hate" && !value.targets.length;
    return {
      verdict: value.verdict,
      spans: value.spans.length ? value.spans : null,
      targets: unnamed ? null : value.targets,
      groups: unnamed && !value.groups.length ? null : value.groups,
      intensity: value.intensity || null,
    };
  }

  fill(label) {
    for (const input of this.form.querySelectorAll("[type=radio], [type=checkbox]")) {
      input.checked = [label[input.name]].flat().includes(input.value);
    }
    this.form.elements.intensity.value = label.intensity;
    this.editor.value = label.spans;
    this.show();
  }

  changed({ marked }) {
    const { verdict } = this.form.elements;
    if (marked && !isAbusive(verdict.value)) verdict.value = "offensive";
    sessionStorage.setItem(this.draftKey, JSON.stringify(this.draft));
    this.show();
  }

  show() {
    const { value, form } = this;
    this.editor.muted = form.querySelector(".details").disabled = value.verdict === "none";
    this.editor.draw();
    form.querySelector("output").value = this.decision.intensity ?? "–";
    const untouched = summary(value) === summary(this.predicted ?? BLANK);
    const action = form.querySelector("[name=verdict]:checked")?.dataset.action;
    const verb = !this.predicted ? "Save" : untouched ? "Accept" : "Correct";
    form.querySelector(".submit span").textContent = action ? `${verb} and ${action}` : "Choose a verdict";
    form.querySelector(".restore").hidden = untouched;
  }

  /** Why the label cannot be sent as it stands, if it cannot. */
  get objection() {
    if (this.editor.pending) return "Choose a category for the selected words, or press Esc to drop them.";
    return this.value.verdict ? null : "Choose a verdict first.";
  }

  forget() {
    sessionStorage.removeItem(this.draftKey);
  }
}

function isAbusive(verdict) {
  return verdict === "offensive" || verdict === "hate";
}

function summary({ verdict, spans, targets, groups, intensity }) {
  const ranges = spans.map(({ start, end, category }) => [start, end, category]);
  return JSON.stringify([verdict, ranges, targets.toSorted(), groups.toSorted(), intensity]);
}
