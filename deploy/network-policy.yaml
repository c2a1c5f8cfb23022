apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: java-lsp-mcp
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: java-lsp-mcp
  policyTypes: [Ingress, Egress]
  # kubectl port-forward and the probes are not subject to this.
  ingress:
    - from:
        - podSelector:
            matchLabels:
              java-lsp-mcp/client: "true"
      ports:
        - port: mcp
  # Builds and tests run here, so they get names and public HTTPS alone. Add your own repository manager and git host.
  egress:
    - to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: kube-system
      ports:
        - { port: 53, protocol: UDP }
        - { port: 53, protocol: TCP }
    - to:
        - ipBlock:
            cidr: 0.0.0.0/0
            except: [10.0.0.0/8, 100.64.0.0/10, 169.254.0.0/16, 172.16.0.0/12, 192.168.0.0/16]
      ports:
        - port: 443
