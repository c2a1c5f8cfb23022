// The ways into a program other than HTTP: schedules, events, messages, and what runs at the start.
import type { Container } from "../model/beans.js";
import type { Member, Type } from "../model/described.js";
import type { Endpoint } from "../model/endpoints.js";
import { nestedIn, textOf, textsOf, type Merged } from "../model/merged.js";
import type { Overrides, Program } from "../model/program.js";
import { argumentsOf, erasureOf, shortText } from "../model/type-text.js";

/** By annotation: what calls the method, and the elements that say when or for what. */
const annotated: [type: RegExp, method: string, elements: string][] = [
  [
    /^(org\.springframework\.scheduling\.annotation|io\.quarkus\.scheduler)\.Scheduled$|^jakarta\.ejb\.Schedule$/,
    "SCHEDULED",
    "*",
  ],
  [/^com\.xxl\.job\..*\.XxlJob$/, "SCHEDULED", "value"],
  [/^org\.springframework\.context\.event\.EventListener$/, "EVENT", "classes value"],
  [/^io\.quarkus\.vertx\.ConsumeEvent$/, "EVENT", "value"],
  [/^org\.springframework\..*\.KafkaListener$/, "KAFKA", "topics topicPattern topicPartitions"],
  [/^org\.springframework\..*\.RabbitListener$/, "RABBIT", "queues queuesToDeclare bindings"],
  [/^org\.springframework\..*\.JmsListener$/, "JMS", "destination"],
  [/^org\.springframework\..*\.PulsarListener$/, "PULSAR", "topics topicPattern"],
  [/^io\.awspring\..*\.SqsListener$/, "SQS", "value queueNames"],
  [/^org\.springframework\.messaging\..*\.(Message|Subscribe|Connect)Mapping$/, "MESSAGE", "value"],
  [/^org\.springframework\..*\.(StreamListener|ServiceActivator)$/, "MESSAGE", "value target inputChannel"],
  [/^org\.eclipse\.microprofile\.reactive\.messaging\.Incoming$/, "MESSAGE", "value"],
  [
    /^org\.springframework\.graphql\..*\.(Schema|Batch)Mapping$|^org\.eclipse\.microprofile\.graphql\.(Query|Mutation)$/,
    "GRAPHQL",
    "field value",
  ],
  [/^io\.quarkus\.runtime\.Startup$/, "STARTUP", ""],
];

/** By interface: the method that is called, and what calls it. */
const implemented: [type: string, name: string, method: string][] = [
  ["org.springframework.context.ApplicationListener", "onApplicationEvent", "EVENT"],
  ["org.springframework.boot.CommandLineRunner", "run", "STARTUP"],
  ["org.springframework.boot.ApplicationRunner", "run", "STARTUP"],
  ["jakarta.jms.MessageListener", "onMessage", "JMS"],
  ["org.apache.rocketmq.spring.core.RocketMQListener", "onMessage", "MESSAGE"],
];

/** The values of an element, with those of the annotations in it, such as a `@Queue`. */
function wordsIn(annotation: Pick<Merged, "values">, element: string): string[] {
  const inner = nestedIn(annotation, element).flatMap((each) =>
    ["value", "name", "topic"].flatMap((name) => wordsIn(each, name)),
  );
  return [...textsOf(annotation, element).filter(Boolean), ...inner];
}

function subjectOf(annotation: Merged, elements: string): string {
  if (elements !== "*")
    return elements
      .split(" ")
      .flatMap((element) => wordsIn(annotation, element))
      .join(",");
  return Object.keys(annotation.values)
    .map((name) => `${name}=${textsOf(annotation, name).join(",")}`)
    .join(" ");
}

function triggersOf(program: Program, heir: Type, overrides: Overrides): { method: string; route: string }[] {
  const [handler] = overrides;
  const parameters = handler.parameters!;
  const typeText = (type: string): string => shortText(program.typeIn(heir, handler, type));
  const observed = parameters.find((each) =>
    program.direct(each, "jakarta.enterprise.event.Observes", "jakarta.enterprise.event.ObservesAsync"),
  );
  if (observed) return [{ method: "EVENT", route: typeText(observed.type) }];
  const triggersOn = (declaration: Member | Type): { method: string; route: string }[] =>
    program.merged(declaration).flatMap((annotation) =>
      annotated.flatMap(([type, method, elements]) => {
        if (!type.test(annotation.type)) return [];
        const subject = subjectOf(annotation, elements);
        const isByType = annotation.type.endsWith(".EventListener");
        const prefix =
          annotation.type.endsWith(".MessageMapping") && declaration !== heir
            ? textOf(program.annotation(heir, annotation.type), "value")
            : undefined;
        const route = isByType
          ? subject
            ? shortText(subject)
            : typeText(parameters[0]?.type ?? "")
          : subject || (method === "GRAPHQL" ? handler.name : "");
        return {
          method,
          route: prefix
            ? `${prefix}${/[./]$/.test(prefix) || route.startsWith("/") ? "" : prefix.includes("/") ? "/" : "."}${route}`
            : route,
        };
      }),
    );
  // A listener on the class passes each message to one of its handler methods.
  const isHandler = program.merged(handler).some(({ type }) => /\.(Kafka|Rabbit|Sqs)Handler$/.test(type));
  const own = isHandler ? triggersOn(heir) : overrides.map(triggersOn).find(({ length }) => length > 0);
  if (own) return own;
  return implemented.flatMap(([name, called, method]) => {
    const type = handler.name === called && parameters.length === 1 ? program.supertypeOf(heir, name) : undefined;
    if (type === undefined || (method === "STARTUP" && !/String\[\]$|ApplicationArguments$/.test(parameters[0]!.type)))
      return [];
    const properties = nestedIn(program.direct(heir, "jakarta.ejb.MessageDriven"), "activationConfig");
    const destination = properties.find((each) => /^destination(Lookup)?$/.test(textOf(each, "propertyName") ?? ""));
    return { method, route: textOf(destination, "propertyValue") ?? shortText(argumentsOf(type)[0] ?? "") };
  });
}

export function listenersOf(program: Program, container: Container): Endpoint[] {
  const isEnabled = program.once(container, () =>
    container.beans.some(({ annotations }) => annotations.some(({ type }) => type.endsWith(".EnableScheduling"))),
  );
  // Spring ignores @Scheduled unless something enables scheduling, which a library may do.
  const unscheduled = container.root && !isEnabled ? [{ text: "a library has @EnableScheduling" }] : [];
  return container.listed.flatMap((bean): Endpoint[] => {
    const common = { conditions: bean.conditions, application: container, through: [] };
    const heir = bean.isProxy ? undefined : program.named(bean.type, bean.holder);
    if (heir?.path === undefined) {
      // A @Bean method may return the listener as a lambda.
      const [, , method] = implemented.find(([name]) => name === erasureOf(bean.type)) ?? [];
      return method
        ? [
            {
              ...common,
              method,
              route: shortText(argumentsOf(bean.type)[0] ?? ""),
              handler: bean.origin,
              heir: bean.holder,
            },
          ]
        : [];
    }
    return program.methodsOf(heir).flatMap((overrides) =>
      triggersOf(program, heir, overrides).map((trigger) => ({
        ...common,
        ...trigger,
        conditions: [
          ...bean.conditions,
          ...(trigger.method === "SCHEDULED" && trigger.route.includes("=") ? unscheduled : []),
        ],
        handler: overrides[0],
        through: overrides.slice(1),
        heir,
      })),
    );
  });
}
