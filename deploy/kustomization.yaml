# docs/deploying.md says how to apply this. The Secret with the token is yours to create.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - deployment.yaml
  - service.yaml
  - volumes.yaml
  - network-policy.yaml
images:
  - name: java-lsp-mcp
    newTag: 0.1.0
