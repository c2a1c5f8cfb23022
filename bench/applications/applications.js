// The public applications that are compared, by their folder among the checkouts, and what each needs to start alone:
// with a database in memory, and without reaching for any other service.
export const applications = {
  "spring-petclinic": { framework: "spring", starts: [[]] },
  "spring-petclinic-rest": {
    framework: "spring",
    starts: [
      [],
      ["--spring.profiles.active=h2,jdbc", "--petclinic.security.enable=true"],
      ["--spring.profiles.active=h2,jpa"],
    ],
  },
  "jhipster-sample-app": {
    framework: "spring",
    maven: ["-Pdev,!webapp", "-Dspotless.skip", "-Dmodernizer.skip", "-Dcheckstyle.skip", "-Denforcer.skip"],
    starts: [
      [
        "--spring.datasource.url=jdbc:h2:mem:probe",
        "--spring.h2.console.enabled=false",
        "--spring.devtools.restart.enabled=false",
        "--spring.liquibase.enabled=false",
      ],
    ],
  },
  "quarkus-super-heroes/rest-villains": {
    framework: "quarkus",
    package: "io.quarkus.sample.",
    edits: {
      "pom.xml": [
        ["quarkus-jdbc-postgresql", "quarkus-jdbc-h2"],
        [/(?<=<quarkus\.platform\.version>)[^<]+/, "3.27.0"],
        [
          /<dependency>\s*<groupId>[^<]*<\/groupId>\s*<artifactId>quarkus-(container-image|openshift|minikube|kubernetes|helm|observability)[^]*?<\/dependency>/g,
          "",
        ],
        [/<dependency>(?:(?!<\/dependency>)[^])*<scope>test<\/scope>[^]*?<\/dependency>/g, ""],
      ],
    },
    properties: [
      "quarkus.datasource.jdbc.url=jdbc:h2:mem:probe",
      "quarkus.datasource.jdbc.telemetry=false",
      "quarkus.otel.enabled=false",
      "%prod.quarkus.hibernate-orm.sql-load-script=no-file",
    ],
  },
};
