# A template that has not been run on a cluster.
#
# Each index of the Job sweeps one shard onto a shared volume. A pod that is
# replaced resumes its shard. Afterwards, run: jitstress report /found
#
# The image must hold jitstress, the runtime, the program and methods.txt.
apiVersion: batch/v1
kind: Job
metadata:
  name: jitstress-sweep
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 4
  backoffLimitPerIndex: 2
  # Otherwise the new pod starts while the old one still holds the shard's folder.
  podReplacementPolicy: Failed
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: sweep
          image: YOUR-IMAGE
          command:
            - sh
            - -c
            # Exit code 1 is a finding, which is for the report to show.
            - >-
              jitstress sweep --out "/found/$JOB_COMPLETION_INDEX" --shard "$JOB_COMPLETION_INDEX/4"
              --timeout 10m --corpus methods.txt -- java -cp classes App || [ $? -eq 1 ]
          resources:
            limits:
              cpu: "2"
              memory: 2Gi
          volumeMounts:
            - name: found
              mountPath: /found
      volumes:
        - name: found
          persistentVolumeClaim:
            claimName: YOUR-READ-WRITE-MANY-CLAIM
