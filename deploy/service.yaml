apiVersion: v1
kind: Service
metadata:
  name: java-lsp-mcp
spec:
  selector:
    app.kubernetes.io/name: java-lsp-mcp
  ports:
    - name: mcp
      port: 8092
      targetPort: mcp
