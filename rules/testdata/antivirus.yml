- rule: Defender caught an attack tool, back door or ransomware running
  match:
    - {log: defender, id: 1116, ThreatName: 'HackTool:Win64/Mimikatz.D',
      Path: 'file:_C:\Tools\a.exe; process:_pid:1200'}
  innocent: {Path: 'file:_C:\Tools\a.exe'}
- rule: Defender found a credential theft tool
  match:
    - {log: defender, id: 1116, ThreatName: 'HackTool:Win64/Mimikatz.D', Path: 'file:_C:\Tools\a.exe'}
  innocent: {ThreatName: 'HackTool:Win32/AutoKMS'}
- rule: Defender detected malware
  match:
    - {log: defender, id: 1116, ThreatName: 'Trojan:Win32/Wacatac.B!ml',
      Path: 'file:_C:\Users\clerk\Downloads\a.exe'}
  innocent: {ThreatName: 'Virus:DOS/EICAR_Test_File'}
- rule: Another antivirus product reported a threat
  match:
    - {log: application, id: 51, provider: 'Symantec AntiVirus', Data: 'Security Risk Found! Trojan.Gen.2'}
  innocent: {id: 7}
