/** An element of a plugin's configuration, with its expressions evaluated. */
export interface Node {
  name: string;
  value?: string;
  children: Node[];
}

export interface MavenStep {
  goal: string;
  id: string;
  /** The plugin's own, as group:artifact:version. */
  dependencies: string[];
  configuration?: Node;
  failure?: string;
}

export interface MavenResource {
  from: string;
  targetPath?: string;
  including: string[];
  excluding: string[];
  isFiltered: boolean;
}

/** What our extension tells of how a project is run. */
export interface MavenRuntime {
  steps: MavenStep[];
  /** The steps that we do not run. The phase is absent where it is the goal's default. */
  others: { name: string; phase?: string }[];
  properties: Record<string, string>;
  userProperties: Record<string, string>;
  filters: string[];
  resources: MavenResource[];
  testResources: MavenResource[];
  mainClassPath: string[];
  testClassPath: string[];
}

/** Reads a step's parameters by name. */
export class Configuration {
  constructor(private readonly node: Node | undefined) {}

  at(name: string): Configuration {
    return new Configuration(this.node?.children.find((child) => child.name === name));
  }

  get text(): string | undefined {
    return this.node?.value?.trim() || undefined;
  }

  get isSet(): boolean {
    return this.text !== undefined || Boolean(this.node?.children.length);
  }

  /** Maven takes elements, or one text with commas. */
  get list(): string[] {
    const texts = this.node?.children.length ? this.node.children.map(({ value = "" }) => value) : [this.text ?? ""];
    return texts
      .flatMap((text) => (text.includes("%regex[") ? text : text.split(",")))
      .flatMap((text) => text.trim() || []);
  }

  /** Maven takes an element for each key, or `property` elements with a name and a value. */
  get map(): Record<string, string> {
    const pairs = (this.node?.children ?? []).map((child): [string, string] => {
      const pair = new Configuration(child);
      const name = child.name === "property" ? pair.at("name").text : undefined;
      return name ? [name, pair.at("value").text ?? ""] : [child.name, child.value ?? ""];
    });
    return Object.fromEntries(pairs);
  }
}
