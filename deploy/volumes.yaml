# The cache, the undo history, and Maven's and Gradle's downloads.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: java-lsp-mcp-data
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: 20Gi
---
# The projects.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: java-lsp-mcp-work
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: 10Gi
