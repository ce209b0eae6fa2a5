# The Secret sample-api, with the API's bearer token under the key "token", is made outside this file.
apiVersion: v1
kind: Namespace
metadata:
  name: sample
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: operator
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: operator
rules:
  - apiGroups: [sample.slipway.test]
    resources: [functions, functions/status, jobs, jobs/status]
    verbs: [get, list, watch, create, update, delete]
  - apiGroups: [apps]
    resources: [deployments]
    verbs: [get, list, watch, create, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: operator
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: operator
subjects:
  - kind: ServiceAccount
    name: operator
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: operator
spec:
  selector:
    matchLabels:
      app: operator
  template:
    metadata:
      labels:
        app: operator
    spec:
      serviceAccountName: operator
      containers:
        - name: operator
          image: 127.0.0.1:5000/sample/operator:0.1.0
          env:
            - name: NAMESPACE
              valueFrom:
                fieldRef:
                  fieldPath: metadata.namespace
            - name: FUNCTION_RUNTIME
              value: 127.0.0.1:5001/library/pause:1
            - name: API_TOKEN
              valueFrom:
                secretKeyRef:
                  name: sample-api
                  key: token
          ports:
            - name: api
              containerPort: 8080
          readinessProbe:
            httpGet:
              path: /healthz
              port: api
            periodSeconds: 1
---
apiVersion: v1
kind: Service
metadata:
  name: operator
spec:
  selector:
    app: operator
  ports:
    - port: 8080
      targetPort: api
