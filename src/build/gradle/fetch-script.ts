/** An init script of its own, which resolves the jars in JAVA_LSP_FETCH through the projects' repositories. */
export const fetchScript = `
def facts = [path: ':', coordinates: [:], missing: [:]]
rootProject { root ->
  root.allprojects { project ->
    def task = project.tasks.create('javaLspFetch')
    task.dependsOn { project.subprojects.collect { it.path + ':javaLspFetch' } }
    task.doLast {
      System.getenv('JAVA_LSP_FETCH').split(' ').findAll { !facts.coordinates.containsValue(it) }.each { wanted ->
        try {
          facts.coordinates[project.configurations.detachedConfiguration(project.dependencies.create(wanted + '@jar')).singleFile.path] = wanted
          facts.missing.remove(wanted)
        } catch (Throwable error) {
          while (error.cause) error = error.cause
          facts.missing[wanted] = error.message
        }
      }
      if (project == root) new File(System.getenv('JAVA_LSP_MODEL'), 'root').setText(groovy.json.JsonOutput.toJson(facts), 'UTF-8')
    }
  }
}
`;
