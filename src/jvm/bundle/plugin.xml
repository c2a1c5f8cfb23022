<?xml version="1.0" encoding="UTF-8"?>
<plugin>
  <extension point="org.eclipse.jdt.ls.core.contentProvider">
    <contentProvider class="javalspmcp.Commands" id="javaLspMcp" priority="0" uriPattern="^java-lsp-mcp:"/>
  </extension>
</plugin>
