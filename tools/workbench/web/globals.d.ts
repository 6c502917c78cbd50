// The page loads the chart library as a plain script.
import Library from "dygraphs";

declare global {
  const Dygraph: typeof Library & { PLUGINS: unknown[]; Plugins: { Legend: unknown } };
  type Dygraph = Library;
}
