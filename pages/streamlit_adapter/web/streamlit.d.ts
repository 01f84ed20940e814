/** The argument of a component's default export, which Streamlit calls again when its data or the theme changes. */
interface Mounting<Data> {
  data: Data;
  parentElement: HTMLElement | ShadowRoot;
  setStateValue(name: string, value: unknown): void;
  setTriggerValue(name: string, value: unknown): void;
}
