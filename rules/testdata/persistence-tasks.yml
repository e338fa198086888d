- rule: Scheduled task registered
  match:
    - {log: tasks, id: 106, TaskName: '\Updater', UserContext: 'CORP\helpdesk'}
  innocent: {id: 102}
- rule: Scheduled task created (Security log)
  match:
    - {log: security, id: 4698, TaskName: '\Updater'}
  innocent: {id: 4700}
- rule: Scheduled task created from the command line
  match:
    - {log: sysmon, id: 1, Image: 'C:\Windows\System32\schtasks.exe',
      CommandLine: 'schtasks /create /tn Backup /tr backup.exe /sc daily'}
  innocent: {Image: 'C:\Windows\System32\schtasks.exe', CommandLine: 'schtasks /query'}
- rule: Scheduled task set to run a script or a staged file
  match:
    - {log: security, id: 4698, TaskName: '\Updater', SubjectUserSid: 'S-1-5-21-1-2-3-1104',
      TaskContent: '<Exec><Command>cmd.exe</Command></Exec>'}
  innocent: {TaskContent: '<Exec><Command>C:\Program Files\Vendor\update.exe</Command></Exec>'}
- rule: Command scheduled a script or a staged file
  match:
    - {log: sysmon, id: 1, Image: 'C:\Windows\System32\schtasks.exe',
      CommandLine: 'schtasks /create /tn Updater /tr C:\Users\Public\update.exe /sc onlogon'}
  innocent: {Image: 'C:\Windows\System32\schtasks.exe',
    CommandLine: 'schtasks /create /tn Backup /tr "C:\Program Files\Vendor\backup.exe" /sc daily'}
- rule: Job scheduled with at.exe
  match:
    - {log: sysmon, id: 1, Image: 'C:\Windows\System32\at.exe', CommandLine: 'at 13:00 C:\Tools\job.exe'}
  innocent: {Image: 'C:\Windows\System32\at.exe', CommandLine: 'at /delete /yes'}
- rule: Scheduled task ran a program from a staging folder
  match:
    - {log: tasks, id: 200, TaskName: '\Updater', ActionName: 'C:\Users\Public\update.exe'}
  innocent: {ActionName: 'C:\Program Files\Vendor\update.exe'}
- rule: Scheduled task created and deleted within a minute
  match:
    - {log: security, id: 4698, TaskName: '\Once', SubjectUserSid: 'S-1-5-21-1-2-3-1104'}
    - {log: security, id: 4699, TaskName: '\Once'}
  innocent: {TaskName: '\Task{n}'}
